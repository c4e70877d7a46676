ui_sources += files(
  'kassa-shopping-page.c',
  'kassa-shopping-row.c',
)
