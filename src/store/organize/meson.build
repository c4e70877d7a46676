store_sources += files(
  'kassa-named-record-operations.c',
  'kassa-scope-changes.c',
  'kassa-transfer-pairs.c',
  'kassa-unused-names.c',
)
