store_sources += files(
  'kassa-booking-command.c',
  'kassa-scheduled-amounts.c',
  'kassa-schedules-match.c',
  'kassa-schedules-post.c',
  'kassa-schedules.c',
)
