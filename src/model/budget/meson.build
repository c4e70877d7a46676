model_budget_sources = files(
  'kassa-calendar.c',
  'kassa-envelope.c',
  'kassa-target.c',
)
