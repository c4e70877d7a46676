formats_deps += dependency('sqlite3', version: '>= 3.45', include_type: 'system')
formats_sources += gnome.compile_resources(
  'app-scripts',
  'sql/scripts.gresource.xml',
  source_dir: 'sql',
  c_name: 'kassa_app_scripts',
)
formats_sources += files(
  'kassa-app-readers.c',
  'kassa-book-tables.c',
  'kassa-export-reader.c',
  'kassa-firefly-reader.c',
  'kassa-gnucash-database.c',
  'kassa-gnucash-reader.c',
  'kassa-homebank-reader.c',
  'kassa-journal-entry.c',
  'kassa-journal.c',
  'kassa-kmymoney-reader.c',
  'kassa-migration-data.c',
  'kassa-mint-reader.c',
  'kassa-register-reader.c',
  'kassa-sheet.c',
  'kassa-splitwise-reader.c',
  'kassa-sql-readers.c',
  'kassa-sql-source.c',
  'kassa-transfer-parts.c',
  'kassa-unreadable-files.c',
)
