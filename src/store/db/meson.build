store_sources += files(
  'kassa-corruption-marker.c',
  'kassa-db-image.c',
  'kassa-db-locks.c',
  'kassa-db.c',
  'kassa-file-lock.c',
  'kassa-key-filter.c',
  'kassa-lock-monitor.c',
  'kassa-lookup-cache.c',
  'kassa-schema.c',
  'kassa-statement-queue.c',
  'kassa-sum-buffer.c',
  'kassa-wal.c',
)
