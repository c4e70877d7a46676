test(
  'crypto',
  executable('test-crypto', 'test-crypto.c', dependencies: [crypto_dep, model_dep]),
  env: test_env,
  suite: 'crypto',
)
