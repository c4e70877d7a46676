store_sources += files(
  'kassa-everyday-spending.c',
  'kassa-forecast.c',
  'kassa-recurring.c',
  'kassa-schedule-summary.c',
)
