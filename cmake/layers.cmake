# leitai_library(NAME SOURCES file... [USES target...] [HIDES target...])
#
# A static library in the layer (top-level folder) of the calling file. The source root is on no
# include path. Each layer is reached through a folder that holds a link to that layer alone, so an
# include of a layer that the target does not use fails to compile. HIDES are dependencies that the
# library's headers do not show.
function(leitai_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;HIDES")
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(REGEX REPLACE "/.*" "" layer ${folder})
  set(view ${PROJECT_BINARY_DIR}/layers/${layer})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${layer} ${view}/${layer} SYMBOLIC)

  add_library(${name} STATIC ${arg_SOURCES})
  target_include_directories(${name} PUBLIC ${view})
  target_link_libraries(${name} PUBLIC ${arg_USES} PRIVATE ${arg_HIDES})
endfunction()
