leitai_library(.
  USES absl::status absl::statusor absl::strings fmt::fmt Threads::Threads
  HIDES PkgConfig::utf8proc)

# What only the runner needs; the engines do without it.
leitai_library(system
  USES base
  HIDES Iconv::Iconv LibArchive::LibArchive OpenSSL::SSL PkgConfig::uchardet
        nlohmann_json::nlohmann_json spdlog::spdlog)
