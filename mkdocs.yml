# `make docs` builds the site. tools/manual/hooks.py adds the files at the root, and the reference.
site_name: Warpsmith
site_dir: build/site
use_directory_urls: false  # so that the files open without a server
strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
hooks: [tools/manual/hooks.py]

theme:
  name: material
  font: false  # the site loads nothing from other hosts
  features: [navigation.tabs, navigation.footer, content.code.copy]
  palette:
    - media: "(prefers-color-scheme: light)"
      primary: blue grey
    - media: "(prefers-color-scheme: dark)"
      primary: blue grey
      scheme: slate
extra_css: [site.css]
markdown_extensions: [pymdownx.highlight, pymdownx.superfences, toc: { permalink: true }]

nav:
  - Start:
      - Overview: index.md
      - install.md
      - tutorial.md
      - c.md
      - platforms.md
      - troubleshooting.md
  - Guides:
      - Arrays:
          - arrays.md
          - indexing.md
          - reductions.md
          - scans.md
          - sorting.md
          - records.md
          - files.md
      - Libraries:
          - products.md
          - linalg.md
          - fft.md
          - random.md
          - scipy.md
          - neighbours.md
      - Speed:
          - fusion.md
          - streams.md
          - tracing.md
      - Kernels:
          - kernels.md
          - textures.md
          - debugging.md
  - Coming from NumPy, CuPy, PyCUDA or PyOpenCL:
      - numpy.md
      - cupy.md
      - pycuda.md
      - pyopencl.md
      - replacements.md
  - Reference:
      - reference.md
      - devices.md
      - guarantees.md
      - performance.md
      - changelog.md
  - Internals:
      - internals/index.md
      - contributing.md
      - architecture.md
      - internals/testing.md
      - How each part works:
          - Arrays and records: internals/arrays.md
          - Indexing: internals/indexing.md
          - Scans: internals/scans.md
          - Sorting and counting: internals/sorting.md
          - Matrix products: internals/products.md
          - Linear algebra: internals/linalg.md
          - Fourier transforms: internals/fft.md
          - SciPy: internals/scipy.md
          - Random numbers: internals/random.md
          - Replay, transfers and tracing: internals/streams.md
          - CUDA on the CPU, and check mode: internals/debugging.md
          - The PyCUDA replacement: internals/pycuda.md
          - The PyOpenCL replacement: internals/pyopencl.md
