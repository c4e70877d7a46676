wrapped = []
foreach function : [
  'g_date_time_new_now_local',
  'g_get_monotonic_time',
  'g_get_real_time',
  'g_timeout_add_once',
  'g_timeout_add_seconds',
  'g_timeout_add_seconds_once',
  'getentropy',
  'kassa_packs_get_min_booking_count',
  'kassa_resume_monitor_add',
]
  wrapped += '-Wl,--wrap=' + function
endforeach

harness_dep = declare_dependency(
  link_whole: static_library(
    'kassa-harness',
    'kassa-clock.c',
    'kassa-compare.c',
    'kassa-proxy.c',
    'kassa-harness.c',
    c_args: '-DSANITIZED=@0@'.format(get_option('b_sanitize') == 'none' ? 0 : 1),
    dependencies: [sync_dep, dependency('libpq', include_type: 'system')],
  ),
  include_directories: '.',
  link_args: wrapped,
  dependencies: [sync_dep, import_dep],
)

foreach name, sources : {
  'intent': files(
    'intent/kassa-audit.c',
    'intent/kassa-bank.c',
    'intent/kassa-member.c',
    'intent/kassa-true-month.c',
    'intent/test-intent.c',
  ),
  'kills': ['kassa-fixture.c', 'test-kills.c'],
  'rules': [
    'kassa-fixture.c',
    'rules-delta.c',
    'rules-disk.c',
    'rules-encryption.c',
    'rules-sharing.c',
    'rules-outbox.c',
    'rules-packs.c',
    'rules-recovery.c',
    'rules-scopes.c',
    'rules-syncer.c',
    'test-rules.c',
  ],
  'scopes': ['test-scopes.c'],
  'simulation': ['kassa-ledger.c', 'kassa-random-edit.c', 'test-simulation.c'],
}
  test(
    'sync-' + name,
    executable('test-' + name, sources, dependencies: harness_dep),
    env: test_env,
    depends: kassa_server,
    protocol: 'tap',
    suite: 'sync',
    timeout: 240,
  )
endforeach
