ui_sources += files(
  'kassa-overview-page.c',
  'kassa-review-link.c',
)
