test_reading_dep = declare_dependency(
  link_with: static_library(
    'kassa-test-reading',
    'kassa-test-reading.c',
    'kassa-test-zip.c',
    dependencies: formats_dep,
  ),
  include_directories: '.',
  dependencies: [formats_dep, dependency('sqlite3', include_type: 'system')],
)

formats_tests = [
  'banks/banks',
  'common/parsers',
  'csv/csv',
  'csv/profiles',
  'reader',
  'workbooks/cells',
  'workbooks/sheets',
]
foreach path : formats_tests
  name = fs.name(path)
  test(
    'formats-' + name,
    executable('test-' + name, fs.parent(path) / 'test-@0@.c'.format(name), dependencies: test_reading_dep),
    env: test_env,
    suite: 'formats',
    timeout: 120,
  )
endforeach

subdir('apps')
