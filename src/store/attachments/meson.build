store_sources += files(
  'kassa-attachments.c',
  'kassa-removed-files.c',
)
