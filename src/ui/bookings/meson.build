ui_sources += files(
  'kassa-bank-balance-editor.c',
  'kassa-booking-actions.c',
  'kassa-booking-tile.c',
  'kassa-booking-view.c',
  'kassa-bookings-page.c',
  'kassa-bulk-editor.c',
  'kassa-day-sections.c',
  'kassa-filter-chips.c',
  'kassa-filter-editor.c',
  'kassa-optional-date.c',
  'kassa-reconcile-dialog.c',
  'kassa-tile-pool.c',
)
