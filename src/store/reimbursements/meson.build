store_sources += files(
  'kassa-reimbursement-state.c',
  'kassa-reimbursements.c',
  'kassa-settlement-transfers.c',
)
