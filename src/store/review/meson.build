store_sources += files(
  'kassa-classifier.c',
  'kassa-inbox-answers.c',
  'kassa-inbox.c',
  'kassa-review-balances.c',
  'kassa-review-counterparts.c',
  'kassa-review-disputes.c',
  'kassa-review-duplicates.c',
  'kassa-review-import.c',
  'kassa-review-names.c',
  'kassa-review-sync.c',
  'kassa-review.c',
  'kassa-suggester.c',
)
