store_sources += files(
  'kassa-backups.c',
  'kassa-demo.c',
  'kassa-library-copy.c',
  'kassa-library.c',
  'kassa-personal-book.c',
  'kassa-restore.c',
)
