foreach name : ['receipt', 'receipt-draft']
  test(
    name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: [receipts_dep, test_book_dep]),
    env: test_env,
    suite: 'receipts',
    timeout: 120,
  )
endforeach
