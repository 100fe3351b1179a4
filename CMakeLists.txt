cmake_minimum_required(VERSION 3.25)
project(leitai VERSION 0.1.0 LANGUAGES C CXX)

option(LEITAI_TESTS "Build the tests and benchmarks" ON)
# A newer compiler has new warnings, which must not stop a user's build.
option(LEITAI_WERROR "Make warnings errors" OFF)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

add_subdirectory(base)
add_subdirectory(engine)
add_subdirectory(proto)
add_subdirectory(job)
add_subdirectory(coordinator)
add_subdirectory(worker)
add_subdirectory(dashboard)
add_subdirectory(cli)

add_custom_target(programs DEPENDS leitai leitai-xiangqi pbrain-leitai)
include(cmake/install.cmake)

if(LEITAI_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
