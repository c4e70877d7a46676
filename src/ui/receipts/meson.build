ui_sources += files(
  'kassa-receipt-entry.c',
  'kassa-receipt-panel.c',
  'kassa-receipt-picture.c',
  'kassa-receipt-sources.c',
  'kassa-receipt-strip.c',
  'kassa-receipt-viewer.c',
)
