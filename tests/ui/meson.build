executable('drag-source', 'drag-source.c', dependencies: gtk_dep)

test(
  'incremental-list',
  executable(
    'test-incremental-list',
    'test-incremental-list.c',
    '../../src/ui/widgets/kassa-idle-queue.c',
    '../../src/ui/widgets/kassa-incremental-list.c',
    dependencies: [base_dep, gtk_dep],
  ),
  env: test_env,
  suite: 'ui',
)

window_tests = [
  'access',
  'accounts',
  'assets',
  'backups',
  'booking',
  'books',
  'editor',
  'encryption',
  'focus',
  'budget_page',
  'hosting',
  'household_page',
  'import',
  'inbox',
  'lists',
  'locales',
  'moving_in',
  'pages',
  'scheduled',
  'private',
  'receipt_marks',
  'receipts',
  'reports',
  'review',
  'sharing',
  'sharing_host',
  'shopping',
  'table',
  'two_laptops',
]
if get_option('wayland_tests')
  window_tests += 'wayland'
endif
foreach name : window_tests
  test(
    'window-' + name.replace('_', '-'),
    python,
    args: files('test_@0@.py'.format(name)),
    env: test_env,
    suite: 'ui',
    timeout: 240,
  )
endforeach
