store_sources += files(
  'kassa-counterparts.c',
  'kassa-key-set.c',
  'kassa-published-expenses.c',
  'kassa-scope-rules.c',
)
