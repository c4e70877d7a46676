formats_sources += files(
  'kassa-bank-entry.c',
  'kassa-camt.c',
  'kassa-mt940.c',
  'kassa-narrative.c',
  'kassa-ofx-investments.c',
  'kassa-ofx.c',
  'kassa-qif-records.c',
  'kassa-qif.c',
  'kassa-sgml.c',
)
