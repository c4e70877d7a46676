ui_sources += files(
  'kassa-account-bar.c',
  'kassa-account-dialog.c',
  'kassa-account-editor.c',
  'kassa-account-tile.c',
  'kassa-currency-editor.c',
  'kassa-debt-chart.c',
  'kassa-instalment-rows.c',
  'kassa-loan-terms-editor.c',
  'kassa-loan-view.c',
  'kassa-loan-words.c',
  'kassa-valuation-editor.c',
)
