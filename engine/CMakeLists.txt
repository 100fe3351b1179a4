leitai_library(game USES base)
leitai_library(search USES engine_game)

# The assembler builds the shipped networks into the programs.
file(GLOB networks CONFIGURE_DEPENDS network/shipped/*.net)
leitai_library(network USES engine_game Boost::headers HIDES PkgConfig::highway)
set_source_files_properties(network/kernels.cc network/shipped.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(network/shipped.cc PROPERTIES OBJECT_DEPENDS "${networks}"
  COMPILE_DEFINITIONS "LEITAI_NETWORKS=\"${CMAKE_CURRENT_SOURCE_DIR}/network/shipped/\"")

# Each folder with a game.cc is a game.
file(GLOB games CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */game.cc)
list(TRANSFORM games REPLACE "/.*" "")
list(REMOVE_ITEM games game)
foreach(game ${games})
  leitai_library(${game} USES engine_search engine_network)
endforeach()
list(TRANSFORM games PREPEND engine_)
leitai_library(. USES ${games})

leitai_library(fit USES engine_network HIDES Eigen3::Eigen)
leitai_library(formats USES engine base_system)
leitai_library(standalone USES engine)

add_executable(leitai-xiangqi standalone/xiangqi_main.cc)
target_link_libraries(leitai-xiangqi PRIVATE engine_standalone)

add_executable(pbrain-leitai standalone/gomoku_main.cc)
target_link_libraries(pbrain-leitai PRIVATE engine_standalone)
