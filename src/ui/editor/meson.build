ui_sources += files(
  'kassa-booking-editor-extras.c',
  'kassa-booking-editor-open.c',
  'kassa-booking-editor-parts.c',
  'kassa-booking-editor-receipts.c',
  'kassa-booking-editor-save.c',
  'kassa-booking-editor-scan.c',
  'kassa-booking-editor-shares.c',
  'kassa-booking-editor.c',
  'kassa-receipt-scan.c',
  'kassa-reimbursable-box.c',
  'kassa-repeat-box.c',
)
