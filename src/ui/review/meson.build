ui_sources += files(
  'kassa-inbox-row.c',
  'kassa-inbox-section.c',
  'kassa-review-banner.c',
  'kassa-review-focus.c',
  'kassa-review-page.c',
  'kassa-review-row.c',
)
