store_sources += files(
  'kassa-booking-list.c',
  'kassa-booking-writes.c',
  'kassa-bookings.c',
  'kassa-bulk-edit.c',
  'kassa-draft-money.c',
  'kassa-draft.c',
  'kassa-line-lookup.c',
  'kassa-make-transfer.c',
  'kassa-postings.c',
  'kassa-reconcile.c',
  'kassa-search.c',
  'kassa-selection.c',
)
