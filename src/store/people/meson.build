store_sources += files(
  'kassa-debts.c',
  'kassa-members.c',
  'kassa-people.c',
  'kassa-person.c',
)
