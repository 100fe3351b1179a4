leitai_library(args USES job_options HIDES CLI11::CLI11)
# It runs once, and CLI11 is slow to optimize.
target_compile_options(cli_args PRIVATE -O0)

leitai_library(output USES job coordinator_store HIDES PkgConfig::zstd)
leitai_library(client USES cli_args coordinator_service dashboard_routes)
leitai_library(commands USES cli_client cli_output worker_agent)
leitai_optimize_less(cli_client cli_commands)

add_executable(leitai main.cc)
target_link_libraries(leitai PRIVATE cli_commands)
# gRPC's threads allocate what the coordinator's thread frees. With the C library's allocator that
# costs a tenth of its time and a quarter of its memory. Sanitizers bring their own.
if(NOT LEITAI_SANITIZE)
  target_link_libraries(leitai PRIVATE mimalloc)
endif()
