sqlite_dep = dependency('sqlite3', version: '>= 3.45', include_type: 'system')

store_sources = files('kassa-queries.c', 'kassa-store.c')
subdir('accounts')
subdir('activity')
subdir('attachments')
subdir('balances')
subdir('book')
subdir('bookings')
subdir('budget')
subdir('db')
subdir('forecast')
subdir('index')
subdir('keys')
subdir('library')
subdir('matching')
subdir('organize')
subdir('people')
subdir('reimbursements')
subdir('replication')
subdir('reports')
subdir('review')
subdir('rules')
subdir('schedules')
subdir('scopes')
subdir('shopping')

store_lib = static_library(
  'kassa-store',
  store_sources,
  gnome.compile_resources('store-resources', 'db/migrations.gresource.xml', source_dir: 'db', c_name: 'kassa_store'),
  c_pch: '../pch/core.h',
  dependencies: [model_dep, sqlite_dep],
)
store_dep = declare_dependency(link_with: store_lib, dependencies: [model_dep, sqlite_dep])
