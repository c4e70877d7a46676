fetch_driver = executable(
  'fetch-driver',
  'fetch-driver.c',
  dependencies: feeds_dep,
  link_args: '-Wl,--wrap=kassa_keyring_lookup_feed',
)

feeds_env = test_env
if get_option('b_sanitize') != 'none'
  feeds_env.set('KASSA_FEED_DAYS', '60')
endif

foreach name : ['commands', 'window', 'year']
  test(
    'feeds-' + name,
    python,
    args: [files('test_@0@.py'.format(name))],
    env: feeds_env,
    depends: [fetch_driver, kassa_cli, kassa_scanner, kassa_server],
    suite: 'feeds',
    timeout: 600,
  )
endforeach
