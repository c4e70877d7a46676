store_sources += files(
  'kassa-budget-allowances.c',
  'kassa-budget-calendar.c',
  'kassa-budget-edit.c',
  'kassa-budget-fill.c',
  'kassa-budget-inputs.c',
  'kassa-budget-policies.c',
  'kassa-budget-records.c',
  'kassa-budget-sheets.c',
  'kassa-budget-spending.c',
  'kassa-budget-status.c',
  'kassa-budget.c',
  'kassa-categories.c',
)
