server_sql = gnome.compile_resources('kassa-sql-resources', 'sql/sql.gresource.xml', source_dir: 'sql')

kassa_server = executable(
  'kassa-server',
  'kassa-acceptor.c',
  'kassa-admin.c',
  'kassa-auth.c',
  'kassa-automatic-backups.c',
  'kassa-backup.c',
  'kassa-call.c',
  'kassa-certificate.c',
  'kassa-cluster.c',
  'kassa-database.c',
  'kassa-gateway.c',
  'kassa-mdns-responder.c',
  'kassa-migrate.c',
  'kassa-pg-notification-listener.c',
  'kassa-plaintext-purge.c',
  'kassa-postgres-programs.c',
  'kassa-realtime-server.c',
  'kassa-request-limits.c',
  'kassa-rpc.c',
  'kassa-secrets.c',
  'kassa-serve.c',
  'kassa-upgrade.c',
  'kassa-wire.c',
  'main.c',
  server_sql,
  dependencies: [
    crypto_dep,
    soup_dep,
    dependency('gnutls', include_type: 'system'),
    dependency('libpq', version: '>= 15', include_type: 'system'),
  ],
  install: true,
)

configure_file(
  input: 'kassa-server.service.in',
  output: 'kassa-server.service',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')},
  install_dir: 'lib/systemd/system',
)
