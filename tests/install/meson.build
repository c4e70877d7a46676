foreach name : ['installed', 'potfiles', 'translations']
  test(name, python, args: files('test_@0@.py'.format(name)), env: test_env, suite: 'install', timeout: 180)
endforeach
