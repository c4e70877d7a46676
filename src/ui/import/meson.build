ui_sources += files(
  'kassa-import-action.c',
  'kassa-import-dialog.c',
  'kassa-import-layout.c',
  'kassa-import-preview.c',
)
