test(
  'formats-apps',
  executable(
    'test-apps',
    'test-apps.c',
    c_args: '-DTESTS_DIRECTORY="@0@"'.format(meson.project_source_root() / 'tests'),
    dependencies: test_reading_dep,
  ),
  env: test_env,
  suite: 'formats',
  timeout: 120,
)
