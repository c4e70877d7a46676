subdir('crypto')
if get_option('server')
  subdir('server')
endif

# Each layer is a library of its own, so the linker keeps the layering.
if get_option('window') or get_option('cli')
  subdir('model')
  subdir('store')
  subdir('formats')
  subdir('import')
  subdir('export')
  subdir('receipts')
  subdir('sync')
  subdir('feeds')
endif
if get_option('cli')
  subdir('cli')
endif
if get_option('window')
  subdir('ui')
endif
