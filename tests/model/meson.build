# The locales are compiled here, so that the tests do not depend on which ones the machine has.
localedef = find_program('localedef')
locales = []
foreach locale : ['de_AT', 'de_CH', 'de_DE', 'en_US', 'fr_FR', 'he_IL']
  locales += custom_target(
    output: locale + '.UTF-8',
    command: [localedef, '-i', locale, '-f', 'UTF-8', '@OUTPUT@'],
    build_by_default: true,
  )
endforeach

foreach name : ['amount', 'arithmetic', 'budget-arithmetic', 'date', 'json', 'loans', 'record', 'repayments']
  test(
    'model-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: model_dep),
    env: test_env,
    depends: locales,
    suite: 'model',
  )
endforeach

subdir('forecast')
