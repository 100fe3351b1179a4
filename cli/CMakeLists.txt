leitai_library(cli_args
  SOURCES args/arguments.cc args/parser.cc
  USES base
  HIDES CLI11::CLI11)
# It runs once, and CLI11 is slow to optimize.
target_compile_options(cli_args PRIVATE -O0)

leitai_library(cli_job
  SOURCES job/engine_names.cc job/engine_spec.cc job/engine_text.cc job/game_flags.cc
          job/git_source.cc job/job_file.cc job/job_flags.cc job/parcels.cc job/program_spec.cc
          job/selfplay_flags.cc job/settings_file.cc job/speed_flags.cc job/sprt_flags.cc
          job/toml_text.cc job/tune_flags.cc
  USES cli_args coordinator_core engine_formats worker_players
  HIDES tomlplusplus::tomlplusplus)

leitai_library(cli_output
  SOURCES output/document.cc output/export.cc output/job_json.cc output/job_text.cc output/junit.cc
          output/output_file.cc output/print.cc output/progress.cc output/reproduce.cc
          output/samples.cc output/speed_text.cc output/table.cc output/tournament_text.cc
          output/training_text.cc
  USES cli_job nlohmann_json::nlohmann_json
  HIDES PkgConfig::zstd)

leitai_library(cli_client
  SOURCES client/control_client.cc client/interrupt.cc client/local_fleet.cc client/venue.cc
  USES cli_args coordinator_service)

leitai_library(cli_commands
  SOURCES commands/admin.cc commands/analyze.cc commands/check.cc commands/commands.cc
          commands/coordinator.cc commands/daemon.cc commands/engines.cc commands/export.cc
          commands/fit.cc commands/follow.cc commands/generate.cc commands/job.cc
          commands/job_action.cc commands/judge.cc commands/lone_engine.cc commands/openings.cc
          commands/play.cc commands/stats.cc commands/worker.cc
  USES cli_client cli_job cli_output engine_fit worker_agent)
target_compile_options(cli_commands PRIVATE -O1)
target_compile_options(cli_job PRIVATE -O1)

add_executable(leitai main.cc)
target_link_libraries(leitai PRIVATE cli_commands)
