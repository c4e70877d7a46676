# A program of its own, so that only reading a receipt loads these libraries.
scanner_deps = [receipts_dep, cc.find_library('m')]
foreach name : ['gdk-pixbuf-2.0', 'libheif', 'libonnxruntime', 'libwebp', 'poppler-glib', 'tesseract', 'zbar']
  dep = dependency(name, include_type: 'system', required: get_option('window'))
  if not dep.found()
    kassa_scanner = disabler()
    subdir_done()
  endif
  scanner_deps += dep
endforeach

model_directory = get_option('prefix') / get_option('datadir') / meson.project_name() / 'models'
ocr_models = custom_target(
  'ocr-models',
  output: ['ch_PP-OCRv4_det_infer.onnx', 'ch_PP-OCRv4_rec_infer.onnx', 'ppocr_keys_v1.txt'],
  command: [files('fetch-models'), '@OUTDIR@', get_option('ocr_models')],
  depend_files: 'models.sha256',
  install: true,
  install_dir: model_directory,
)

kassa_scanner = executable(
  'kassa-scanner',
  'kassa-document.c',
  'kassa-network.c',
  'kassa-ocr.c',
  'kassa-pdf-text.c',
  'kassa-photo.c',
  'kassa-qr-code.c',
  'kassa-reading.c',
  'kassa-special-characters.c',
  'kassa-text-detection.c',
  'main.c',
  c_args: '-DMODELDIR="@0@"'.format(model_directory),
  dependencies: scanner_deps,
  link_depends: ocr_models[0],
  # The loops over pixels are slow without it, also in the builds for tests.
  override_options: ['optimization=2'],
  install: true,
  install_dir: get_option('libexecdir'),
)
