store_sources += files(
  'kassa-key-store.c',
)
