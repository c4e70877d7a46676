ui_sources += files(
  'kassa-budget-group.c',
  'kassa-budget-page.c',
  'kassa-budget-settings.c',
  'kassa-budget-summary.c',
  'kassa-budget-tile.c',
  'kassa-category-editor.c',
  'kassa-move-editor.c',
)
