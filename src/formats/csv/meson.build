formats_sources += files(
  'kassa-csv-amounts.c',
  'kassa-csv-balance.c',
  'kassa-csv-columns.c',
  'kassa-csv-dates.c',
  'kassa-csv-lines.c',
  'kassa-csv-metadata.c',
  'kassa-csv-reader.c',
  'kassa-csv-roles.c',
  'kassa-csv-rows.c',
  'kassa-csv-table.c',
  'kassa-csv-words.c',
  'kassa-export-columns.c',
)
