kassa_cli = executable(
  'kassa-cli',
  'kassa-cli-book.c',
  'kassa-cli-bookings.c',
  'kassa-cli-import.c',
  'kassa-cli-login.c',
  'kassa-cli-sharing.c',
  'kassa-cli-sync.c',
  'kassa-cli.c',
  'kassa-password.c',
  'main.c',
  dependencies: [formats_dep, sync_dep],
  install: true,
)
