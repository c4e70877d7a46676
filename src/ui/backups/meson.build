ui_sources += files(
  'kassa-backup-dialogs.c',
  'kassa-backup-scheduler.c',
  'kassa-restore-prompt.c',
)
