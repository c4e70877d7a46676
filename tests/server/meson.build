foreach name : ['access', 'administration', 'auth', 'files', 'gateway', 'hosting', 'packs', 'pull', 'push', 'supabase', 'upgrade']
  test(
    'server-' + name,
    python,
    args: files('test_@0@.py'.format(name)),
    env: test_env,
    depends: kassa_server,
    suite: 'server',
    timeout: 120,
  )
endforeach
