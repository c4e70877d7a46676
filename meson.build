project(
  'kassa',
  'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.1',
  default_options: ['c_std=gnu17', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'io.github.kassa_app.Kassa'

gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')

config = configuration_data()
config.set_quoted('APP_ID', app_id)
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('LIBEXECDIR', get_option('prefix') / get_option('libexecdir'))
config.set_quoted('LOCALEDIR', get_option('prefix') / get_option('localedir'))
config.set_quoted('PACKAGE_VERSION', meson.project_version())
configure_file(output: 'config.h', configuration: config)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="Kassa"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_80',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_84',
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wimplicit-fallthrough',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    '-Wno-format-nonliteral',
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
  ),
  language: 'c',
)

gio_dep = dependency('gio-unix-2.0', version: '>= 2.80', include_type: 'system')
json_dep = dependency('json-glib-1.0', version: '>= 1.10', include_type: 'system')
soup_dep = dependency('libsoup-3.0', version: '>= 3.6', include_type: 'system')
base_dep = declare_dependency(
  include_directories: include_directories('.', 'src'),
  dependencies: [gio_dep, json_dep, cc.find_library('m')],
)

subdir('src')
subdir('po')
subdir('data')
if get_option('tests')
  subdir('tests')
elif get_option('fuzzer')
  subdir('tests/fuzz')
endif
