foreach name : ['bank-lines', 'import']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [import_dep, export_dep, test_book_dep]),
    env: test_env,
    suite: 'import',
    timeout: 120,
  )
endforeach
