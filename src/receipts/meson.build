receipts_lib = static_library(
  'kassa-receipts',
  'kassa-invoice-xml.c',
  'kassa-receipt-draft.c',
  'kassa-receipt-facts-currency.c',
  'kassa-receipt-facts-date.c',
  'kassa-receipt-facts-total.c',
  'kassa-receipt-facts.c',
  'kassa-receipt-lines.c',
  'kassa-receipt-regex.c',
  'kassa-receipt-values.c',
  'kassa-receipt.c',
  'kassa-text-layout.c',
  c_pch: '../pch/core.h',
  dependencies: [store_dep, formats_dep],
)
receipts_dep = declare_dependency(link_with: receipts_lib, dependencies: [store_dep, formats_dep])

subdir('scanner')
