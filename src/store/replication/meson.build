store_sources += files(
  'kassa-backlog.c',
  'kassa-batch-answer.c',
  'kassa-batch.c',
  'kassa-conflicts.c',
  'kassa-delta.c',
  'kassa-lost-entries.c',
  'kassa-move-notices.c',
  'kassa-packs.c',
  'kassa-rebase.c',
  'kassa-recovery.c',
  'kassa-retractions.c',
  'kassa-upload.c',
)
