find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(LibArchive REQUIRED)

# Debian's has no configuration file; newer ones need theirs, which names Abseil.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
else()
  # They deprecate RepeatedField::Resize, for a function that Debian's lacks.
  add_compile_options(-Wno-deprecated-declarations)
endif()
find_package(ZLIB REQUIRED)
find_package(Iconv REQUIRED)
foreach(package Boost absl gRPC fmt spdlog Eigen3 CLI11 tomlplusplus nlohmann_json mimalloc)
  find_package(${package} CONFIG REQUIRED)
endforeach()
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(uchardet REQUIRED IMPORTED_TARGET uchardet)

pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-core)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
# Debian compiles it into a library. Elsewhere it is a header alone.
pkg_check_modules(httplib IMPORTED_TARGET cpp-httplib)
if(NOT httplib_FOUND)
  find_path(LEITAI_HTTPLIB httplib.h REQUIRED)
  add_library(PkgConfig::httplib INTERFACE IMPORTED)
  target_include_directories(PkgConfig::httplib INTERFACE ${LEITAI_HTTPLIB})
  target_compile_definitions(PkgConfig::httplib INTERFACE CPPHTTPLIB_OPENSSL_SUPPORT)
  target_link_libraries(PkgConfig::httplib INTERFACE OpenSSL::SSL)
endif()
# Version 3's bundle for browsers, which is built into the program.
find_file(LEITAI_CHART_JS chart.min.js REQUIRED
  PATHS /usr/share/javascript/chart.js ${PROJECT_SOURCE_DIR}/node_modules/chart.js/dist)
find_program(LEITAI_ESBUILD esbuild REQUIRED)
