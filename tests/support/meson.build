test_book_dep = declare_dependency(
  link_with: static_library('kassa-test-book', 'kassa-test-book.c', dependencies: store_dep),
  include_directories: include_directories('.'),
  dependencies: store_dep,
)
