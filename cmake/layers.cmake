# leitai_library(FOLDER [WITH_SUBFOLDERS] [SOURCES file...] [USES target...] [HIDES target...])
#
# A static library of the .cc files in FOLDER, or of SOURCES that the build makes. FOLDER starts from
# the calling file's, and gives the target its name: job/stats is job_stats. Files that end in
# main.cc are left to executables.
#
# The source root is on no include path. Each layer (top-level folder) is reached through a folder
# that holds a link to that layer alone, so an include of a layer that the target does not use fails
# to compile. HIDES are dependencies that the library's headers do not show.
function(leitai_library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "WITH_SUBFOLDERS" "" "SOURCES;USES;HIDES")
  get_filename_component(path ${folder} ABSOLUTE)
  file(RELATIVE_PATH relative ${PROJECT_SOURCE_DIR} ${path})
  string(REPLACE / _ name ${relative})
  string(REGEX REPLACE "/.*" "" layer ${relative})
  set(view ${PROJECT_BINARY_DIR}/layers/${layer})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${layer} ${view}/${layer} SYMBOLIC)

  if(arg_WITH_SUBFOLDERS)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${path}/*.cc)
  else()
    file(GLOB sources CONFIGURE_DEPENDS ${path}/*.cc)
  endif()
  list(FILTER sources EXCLUDE REGEX "main\\.cc$")
  add_library(${name} STATIC ${sources} ${arg_SOURCES})
  target_include_directories(${name} PUBLIC ${view})
  target_link_libraries(${name} PUBLIC ${arg_USES} PRIVATE ${arg_HIDES})
endfunction()

# For code that runs once for a command or a request: it is much quicker to compile so.
function(leitai_optimize_less)
  foreach(target ${ARGN})
    target_compile_options(${target} PRIVATE -O1)
  endforeach()
endfunction()
