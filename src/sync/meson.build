secret_dep = dependency('libsecret-1', include_type: 'system')

sync_lib = static_library(
  'kassa-sync',
  'kassa-account-key.c',
  'kassa-address.c',
  'kassa-attachment-sync-scheduler.c',
  'kassa-attachment-transfer.c',
  'kassa-backoff.c',
  'kassa-discovery.c',
  'kassa-book-client.c',
  'kassa-book-keys.c',
  'kassa-host.c',
  'kassa-http.c',
  'kassa-key-replacement.c',
  'kassa-keyring.c',
  'kassa-realtime-client.c',
  'kassa-resume-monitor.c',
  'kassa-session.c',
  'kassa-sharing-service.c',
  'kassa-sync-cycle.c',
  'kassa-sync-error.c',
  'kassa-sync-pass.c',
  'kassa-syncer.c',
  c_pch: '../pch/core.h',
  dependencies: [crypto_dep, store_dep, soup_dep, secret_dep],
)
sync_dep = declare_dependency(link_with: sync_lib, dependencies: [crypto_dep, store_dep, soup_dep])
