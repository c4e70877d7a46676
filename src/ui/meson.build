adwaita_dep = dependency('libadwaita-1', version: '>= 1.7', include_type: 'system')
gtk_dep = dependency('gtk4', version: '>= 4.18', include_type: 'system')

ui_sources = []
subdir('accounts')
subdir('app')
subdir('backups')
subdir('bookings')
subdir('budget')
subdir('editor')
subdir('feeds')
subdir('household')
subdir('import')
subdir('organize')
subdir('overview')
subdir('receipts')
subdir('reports')
subdir('review')
subdir('scheduled')
subdir('sharing')
subdir('shopping')
subdir('widgets')

# The schema is compiled beside the program, which looks there first, so that it runs without being installed.
app_names = {'APP_ID': app_id, 'APP_PATH': '/@0@/'.format(app_id.replace('.', '/'))}
schema = configure_file(
  input: '../../data/kassa.gschema.xml.in',
  output: app_id + '.gschema.xml',
  configuration: app_names,
)
custom_target(
  input: schema,
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '@OUTDIR@'],
  build_by_default: true,
)

kassa = executable(
  'kassa',
  ui_sources,
  gnome.compile_resources('ui-resources', 'ui.gresource.xml', c_name: 'kassa_ui', source_dir: '../../data'),
  c_args: [
    '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_18',
    '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_18',
    '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_7',
    '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_7',
  ],
  c_pch: '../pch/window.h',
  dependencies: [feeds_dep, import_dep, export_dep, receipts_dep, sync_dep, gtk_dep, adwaita_dep, dependency('cairo-pdf', include_type: 'system'), cc.find_library('m')],
  install: true,
)
