ui_sources += files(
  'kassa-list-dialog.c',
  'kassa-name-editor.c',
  'kassa-organize-dialog.c',
  'kassa-rate-editor.c',
  'kassa-rates-dialog.c',
  'kassa-rule-editor.c',
  'kassa-rules-dialog.c',
  'kassa-trash-dialog.c',
)
