formats_deps = [
  model_dep,
  cc.find_library('m'),
  dependency('icu-i18n', include_type: 'system'),
  dependency('icu-uc', include_type: 'system'),
  dependency('libarchive', include_type: 'system'),
  dependency('libxml-2.0', version: '>= 2.9', include_type: 'system'),
]
formats_sources = files('kassa-book-file.c', 'kassa-reader.c')

subdir('common')
subdir('banks')
subdir('tables')
subdir('csv')
subdir('apps')
subdir('workbooks')

formats_lib = static_library(
  'kassa-formats',
  formats_sources,
  c_pch: '../pch/core.h',
  dependencies: formats_deps,
)
formats_dep = declare_dependency(link_with: formats_lib, dependencies: formats_deps)
