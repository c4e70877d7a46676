fs = import('fs')

# The system's Python, because it is the one that has the accessibility bindings.
python = find_program('/usr/bin/python3', 'python3')

test_env = environment(
  {
    'ASAN_OPTIONS': 'abort_on_error=1',
    'GIO_USE_PROXY_RESOLVER': 'dummy',
    'GIO_USE_VFS': 'local',
    'GSETTINGS_BACKEND': 'memory',
    'G_DEBUG': 'fatal-warnings',
    'G_TEST_BUILDDIR': meson.current_build_dir(),
    'G_TEST_SRCDIR': meson.current_source_dir(),
    'KASSA_DISCOVERY': '0',
    'KASSA_TEST_FAST_KDF': '1',
    'LC_ALL': 'C.UTF-8',
    'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'lsan.supp',
    'PYTHONDONTWRITEBYTECODE': '1',
    'PYTHONPATH': meson.current_source_dir() / 'support',
    'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  },
)
foreach program : ['ui', 'cli', 'server']
  test_env.prepend('PATH', meson.project_build_root() / 'src' / program)
endforeach

subdir('support')
subdir('crypto')
subdir('model')
subdir('store')
subdir('formats')
subdir('import')
subdir('receipts')
subdir('fuzz')
subdir('server')
subdir('sync')
subdir('cli')
subdir('ui')
subdir('feeds')
subdir('benchmark')
subdir('install')
