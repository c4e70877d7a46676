formats_sources += files(
  'kassa-amount-parser.c',
  'kassa-archive.c',
  'kassa-date-order.c',
  'kassa-date-parser.c',
  'kassa-element.c',
  'kassa-format.c',
  'kassa-merchant-data.c',
  'kassa-merchant.c',
  'kassa-payee.c',
  'kassa-purchase-date.c',
  'kassa-statement-corrections.c',
  'kassa-statement-join.c',
  'kassa-statement.c',
  'kassa-words-headings.c',
  'kassa-words.c',
  'kassa-xml.c',
)
formats_sources += gnome.compile_resources('kassa-merchant-resources', 'merchants.gresource.xml', c_name: 'kassa_merchants')
