fuzz_sources = files('../formats/kassa-test-zip.c', 'fuzz-statement.c')

if get_option('fuzzer')
  executable('fuzz-statement', fuzz_sources, dependencies: formats_dep, link_args: '-fsanitize=fuzzer')
else
  test(
    'fuzz-seeds',
    executable(
      'test-seeds',
      fuzz_sources,
      'test-seeds.c',
      c_args: '-DSEEDS="@0@"'.format(meson.current_source_dir() / 'seeds'),
      dependencies: formats_dep,
    ),
    env: test_env,
    suite: 'formats',
    timeout: 120,
  )
endif
