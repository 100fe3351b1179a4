leitai_library(base
  SOURCES encoding.cc files.cc text.cc time.cc
  USES absl::status absl::statusor absl::strings fmt::fmt Threads::Threads
  HIDES PkgConfig::utf8proc)

leitai_library(base_text_file SOURCES text_file.cc USES base HIDES PkgConfig::uchardet)

# What only the runner needs; the engines do without it.
leitai_library(base_system
  SOURCES address.cc archive.cc certificate.cc command.cc confinement.cc content_store.cc
          core_turn.cc file_lock.cc keeper.cc landlock.cc log.cc machine.cc path_calls.cc
          path_tracer.cc peer.cc process.cc process_family.cc process_warden.cc sha256.cc url.cc
          visible_paths.cc
  USES base_text_file
  HIDES LibArchive::LibArchive OpenSSL::SSL nlohmann_json::nlohmann_json spdlog::spdlog)
