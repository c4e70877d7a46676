ui_sources += files(
  'kassa-bill-calendar.c',
  'kassa-findings-view.c',
  'kassa-forecast-card.c',
  'kassa-schedule-row.c',
  'kassa-scheduled-page.c',
  'kassa-suggestions-editor.c',
  'kassa-trial-editor.c',
)
