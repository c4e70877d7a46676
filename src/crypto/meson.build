sodium_dep = dependency('libsodium', version: '>= 1.0.18', include_type: 'system')
zstd_dep = dependency('libzstd', include_type: 'system')

crypto_lib = static_library(
  'kassa-crypto',
  'kassa-codec.c',
  'kassa-json-scanner.c',
  'kassa-key-exchange.c',
  'kassa-password-keys.c',
  'kassa-secret-key.c',
  'kassa-wire-codec.c',
  c_args: get_option('tests') ? '-DKASSA_BUILT_WITH_TESTS' : [],
  dependencies: [base_dep, sodium_dep, zstd_dep],
)
crypto_dep = declare_dependency(link_with: crypto_lib, dependencies: [base_dep, sodium_dep, zstd_dep])
