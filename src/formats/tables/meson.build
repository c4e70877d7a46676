formats_sources += files('kassa-csv-header.c', 'kassa-csv-table.c', 'kassa-export-columns.c')
