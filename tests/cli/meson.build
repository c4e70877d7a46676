cli_tests = [
  'assets',
  'backups',
  'book_files',
  'bookings',
  'budget',
  'encryption',
  'discovery',
  'hosting',
  'inbox',
  'forecast',
  'ledger',
  'organizing',
  'planning',
  'totals_local',
  'transfer_parts',
  'upgrade',
  'private',
  'receipts',
  'schedules',
  'shares',
  'import',
  'matching',
  'members',
  'moving_in',
  'rules',
  'servers',
  'sign_in',
]
# A sanitized process starts slowly, and sync-intent runs the same code in one process.
if get_option('b_sanitize') == 'none'
  cli_tests += 'totals_shared'
endif

foreach name : cli_tests
  test(
    'cli-' + name,
    python,
    args: files('test_@0@.py'.format(name)),
    env: test_env,
    depends: [kassa_cli, kassa_scanner, kassa_server],
    suite: 'cli',
    timeout: 360,
  )
endforeach
