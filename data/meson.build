datadir = get_option('datadir')

programs = {}
if get_option('window')
  programs += {'kassa': kassa}
endif
if get_option('cli')
  programs += {'kassa-cli': kassa_cli}
endif
if get_option('server')
  programs += {'kassa-server': kassa_server}
endif

# Each program's manual page and completions come from its --help, so the build has to run it.
foreach name, program : meson.can_run_host_binaries() ? programs : {}
  custom_target(
    name + '-manual',
    input: ['man' / name + '.1.in', 'completion/bash.in', 'completion/zsh.in', 'completion/fish.in'],
    output: [name + '.1', name + '.bash', '_' + name, name + '.fish'],
    command: [find_program('fill_from_help.py'), program, '--templates', '@INPUT@', '--outputs', '@OUTPUT@'],
    install: true,
    install_dir: [
      get_option('mandir') / 'man1',
      datadir / 'bash-completion/completions',
      datadir / 'zsh/site-functions',
      datadir / 'fish/vendor_completions.d',
    ],
  )
endforeach

if not get_option('window')
  subdir_done()
endif

homepage = 'https://github.com/kassa-app/kassa'
facts = app_names + {
  'HOMEPAGE': homepage,
  'SCREENSHOTS': homepage + '/raw/main/data/screenshots',
  'VERSION': meson.project_version(),
}

foreach file : [
  ['kassa.desktop', 'desktop', 'applications', '.desktop'],
  ['kassa.metainfo.xml', 'xml', 'metainfo', '.metainfo.xml'],
  ['kassa.mime.xml', 'xml', 'mime/packages', '.xml'],
]
  i18n.merge_file(
    input: configure_file(input: file[0] + '.in.in', output: file[0] + '.in', configuration: facts),
    output: app_id + file[3],
    type: file[1],
    po_dir: '../po',
    data_dirs: '.',
    install: true,
    install_dir: datadir / file[2],
  )
endforeach
install_data(schema, install_dir: datadir / 'glib-2.0' / 'schemas')
install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data('icons' / app_id + '-symbolic.svg', install_dir: datadir / 'icons/hicolor/symbolic/apps')

gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: true,
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
