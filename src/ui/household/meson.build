ui_sources += files(
  'kassa-balance-dialog.c',
  'kassa-debt-words.c',
  'kassa-history-view.c',
  'kassa-household-page.c',
  'kassa-member-row.c',
  'kassa-people-view.c',
  'kassa-person-editor.c',
  'kassa-reimbursement-view.c',
  'kassa-repayment-editor.c',
  'kassa-settle-editor.c',
  'kassa-usual-shares-editor.c',
)
