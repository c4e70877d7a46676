model_forecast_sources = files(
  'kassa-projection.c',
  'kassa-series.c',
  'kassa-trials.c',
)
