ui_sources += files(
  'kassa-book-sync.c',
  'kassa-invite-dialog.c',
  'kassa-join-dialog.c',
  'kassa-key-dialogs.c',
  'kassa-requests.c',
  'kassa-server-step.c',
  'kassa-share-dialog.c',
  'kassa-sign-in-unlock.c',
  'kassa-sign-in.c',
  'kassa-step.c',
  'kassa-sync-indicator.c',
  'kassa-sync-status.c',
)
