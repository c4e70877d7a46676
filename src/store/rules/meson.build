store_sources += files(
  'kassa-loan-rule.c',
  'kassa-rule-engine.c',
  'kassa-rules.c',
)
