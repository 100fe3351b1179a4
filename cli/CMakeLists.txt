leitai_library(cli_args
  SOURCES args/arguments.cc args/completion.cc args/manual.cc args/parser.cc
  USES base
  HIDES CLI11::CLI11)
# It runs once, and CLI11 is slow to optimize.
target_compile_options(cli_args PRIVATE -O0)

leitai_library(cli_job
  SOURCES job/engine_names.cc job/engine_spec.cc job/engine_text.cc job/examiner.cc
          job/game_flags.cc
          job/git_source.cc job/job_file.cc job/job_flags.cc job/program_sources.cc job/program_spec.cc
          job/selfplay_flags.cc job/settings_file.cc job/speed_flags.cc job/sprt_flags.cc
          job/toml_text.cc job/tune_flags.cc
  USES cli_args coordinator_core engine_formats worker_players
  HIDES tomlplusplus::tomlplusplus)

leitai_library(cli_output
  SOURCES output/catalog_json.cc output/document.cc output/export.cc output/job_json.cc
          output/job_text.cc output/judged_games.cc output/junit.cc output/output_file.cc output/position_json.cc
          output/print.cc output/progress.cc output/reproduce.cc output/samples.cc
          output/speed_text.cc output/stored_game.cc output/table.cc output/tournament_text.cc
          output/training_text.cc output/version_text.cc
  USES cli_job nlohmann_json::nlohmann_json
  HIDES PkgConfig::zstd)

leitai_library(cli_client
  SOURCES client/control_client.cc client/interrupt.cc client/local_fleet.cc client/venue.cc
  USES cli_args coordinator_service)

file(GLOB_RECURSE web_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/*)
set(embedded ${PROJECT_BINARY_DIR}/generated/web_files.cc)
add_custom_command(OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/web -DCHART_JS=${LEITAI_CHART_JS}
          -DOUTPUT=${embedded} -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${web_files} ${LEITAI_CHART_JS} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
leitai_library(cli_web_files SOURCES ${embedded})

leitai_library(cli_dashboard
  SOURCES dashboard/board_routes.cc dashboard/game_list.cc dashboard/html_report.cc
          dashboard/job_routes.cc dashboard/json_body.cc dashboard/posted_job.cc
          dashboard/routes.cc dashboard/serving.cc dashboard/thinking_room.cc
  USES cli_client cli_output
  HIDES cli_web_files)

leitai_library(cli_commands
  SOURCES commands/admin.cc commands/analyze.cc commands/check.cc commands/commands.cc
          commands/coordinator.cc commands/daemon.cc commands/engines.cc commands/export.cc
          commands/fit.cc commands/follow.cc commands/generate.cc commands/job.cc
          commands/job_action.cc commands/judge.cc commands/lone_engine.cc commands/openings.cc
          commands/play.cc commands/stats.cc commands/worker.cc
  USES cli_dashboard engine_fit worker_agent)
target_compile_options(cli_commands PRIVATE -O1)
target_compile_options(cli_dashboard PRIVATE -O1)
target_compile_options(cli_job PRIVATE -O1)

add_executable(leitai main.cc)
target_link_libraries(leitai PRIVATE cli_commands)
# gRPC's threads allocate what the coordinator's thread frees. With the C library's allocator that
# costs a tenth of its time and a quarter of its memory. Sanitizers bring their own.
if(NOT LEITAI_SANITIZE)
  target_link_libraries(leitai PRIVATE mimalloc)
endif()
