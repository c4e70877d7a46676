store_sources += files(
  'kassa-shopping.c',
)
