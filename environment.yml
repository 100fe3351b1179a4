# Builds Leitai on any Linux, with no root. docs/install.md has the commands.
name: leitai
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - binutils
  - sysroot_linux-64 >=2.34
  - cmake >=3.25
  - ninja
  - pkg-config
  - libgrpc
  - libprotobuf
  - libabseil
  - libsqlite
  - openssl
  - fmt
  - spdlog >=1.15
  - cli11
  - tomlplusplus
  - nlohmann_json
  - eigen
  - libhwy
  - libboost-devel
  - libutf8proc
  - libarchive
  - zlib
  - zstd
  - cpp-httplib
  - prometheus-cpp
  - mimalloc
  - uchardet
  - esbuild
  # For Chart.js, which conda-forge lacks.
  - nodejs
