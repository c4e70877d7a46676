foreach name : ['projection', 'series']
  test(
    'model-' + name,
    executable('test-' + name, 'test-@0@.c'.format(name), dependencies: model_dep),
    env: test_env,
    suite: 'model',
    timeout: 120,
  )
endforeach
