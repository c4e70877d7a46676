benchmark_programs = [
  kassa,
  kassa_cli,
  kassa_server,
  executable('empty-window', 'empty-window.c', dependencies: adwaita_dep, build_by_default: false),
  # The probe links no library, so that a peer runs with its own GLib and GTK.
  shared_module('probe', 'probe.c', dependencies: gio_dep.partial_dependency(compile_args: true, includes: true), build_by_default: false),
]
foreach name : ['make-book', 'time-store']
  benchmark_programs += executable(name, name + '.c', dependencies: store_dep, build_by_default: false)
endforeach

foreach name : ['store', 'commands', 'window', 'sync', 'encryption', 'server', 'suggestions']
  benchmark(
    name,
    python,
    args: files(name + '.py'),
    env: test_env,
    depends: benchmark_programs,
    timeout: 0,
    verbose: true,
  )
endforeach
