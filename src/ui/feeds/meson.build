ui_sources += files(
  'kassa-connect-steps.c',
  'kassa-drop-section.c',
  'kassa-feed-runner.c',
  'kassa-feeds-dialog.c',
)
