subdir('budget')
subdir('forecast')
subdir('loans')

model_lib = static_library(
  'kassa-model',
  'kassa-account-number.c',
  'kassa-account-rules.c',
  'kassa-amount.c',
  'kassa-booking.c',
  'kassa-currency.c',
  'kassa-date.c',
  'kassa-error.c',
  'kassa-expression.c',
  'kassa-id.c',
  'kassa-json-text.c',
  'kassa-json.c',
  'kassa-keywords.c',
  'kassa-period.c',
  'kassa-rate.c',
  'kassa-record-descriptions.c',
  'kassa-record-type.c',
  'kassa-recurrence.c',
  'kassa-references.c',
  'kassa-reimbursement.c',
  'kassa-shares.c',
  'kassa-text.c',
  model_budget_sources,
  model_forecast_sources,
  model_loans_sources,
  c_pch: '../pch/core.h',
  dependencies: crypto_dep,
)
model_dep = declare_dependency(link_with: model_lib, dependencies: crypto_dep)
