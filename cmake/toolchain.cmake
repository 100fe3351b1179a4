set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Nearly all the time to compile or lint a file goes to the libraries' headers, so a target's files
# are compiled together. Private names must therefore differ within a target.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each target's files together")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Options structs are filled by name, and leave the other members at their defaults.
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${LEITAI_WERROR}>:-Werror>
                    -Wno-missing-field-initializers)
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wthread-safety>)
# Clang reports libstdc++ 12 calling its own deprecated functions, as in std::stable_sort.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # g++ 12 and 14 report these on correct uses of string, optional and arrays, once they are inlined.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
  add_compile_options($<$<VERSION_GREATER:${CMAKE_CXX_COMPILER_VERSION},13>:-Wno-stringop-overflow>)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-mpopcnt)
endif()
add_link_options(LINKER:--as-needed)

set(LEITAI_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")
if(LEITAI_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -DNDEBUG")
  add_compile_options(-fsanitize=${LEITAI_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${LEITAI_SANITIZE})
  # With this macro, Protobuf's headers lay a map out differently from its packaged library.
  add_compile_options(-U__SANITIZE_THREAD__)
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
