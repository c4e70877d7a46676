store_sources += files(
  'kassa-accounts.c',
  'kassa-loans.c',
  'kassa-rates.c',
  'kassa-reference-rates.c',
  'kassa-valuations.c',
)
