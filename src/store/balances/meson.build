store_sources += files(
  'kassa-balance-index.c',
  'kassa-balance-marks.c',
  'kassa-loan-interest.c',
  'kassa-loan-terms.c',
  'kassa-observations.c',
  'kassa-opening.c',
  'kassa-periods.c',
  'kassa-revaluations.c',
)
