store_tests = [
  'activity/describe',
  'book/book',
  'bookings/booking-list',
  'bookings/booking-table',
  'bookings/bookings',
  'bookings/posting-scan',
  'budget/budget',
  'db/long-transactions',
  'library/backups',
  'people/debts',
  'reports/reports',
  'rules/rules',
  'schedules/schedules',
]
foreach path : store_tests
  name = fs.name(path)
  test(
    'store-' + name,
    executable('test-' + name, fs.parent(path) / 'test-@0@.c'.format(name), dependencies: test_book_dep),
    env: test_env,
    suite: 'store',
    timeout: 120,
  )
endforeach

test(
  'store-planning',
  executable(
    'test-planning',
    'budget/test-planning.c',
    link_args: '-Wl,--wrap=kassa_date_today',
    dependencies: test_book_dep,
  ),
  env: test_env,
  suite: 'store',
  timeout: 120,
)
