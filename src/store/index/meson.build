store_sources += files(
  'kassa-division-updates.c',
  'kassa-divisions.c',
  'kassa-inbox-index.c',
  'kassa-name-index.c',
  'kassa-posting-blocks.c',
  'kassa-posting-index.c',
  'kassa-posting-packer.c',
)
