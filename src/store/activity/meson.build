store_sources += files(
  'kassa-describe.c',
  'kassa-field-words.c',
  'kassa-history.c',
  'kassa-looks.c',
)
