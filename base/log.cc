#include "base/log.h"

#include <array>

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "base/encoding.h"

namespace leitai {
namespace {

spdlog::logger& Logger() {
  static spdlog::logger logger("", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  return logger;
}

spdlog::level::level_enum SpdlogLevel(LogLevel level) {
  return std::array{spdlog::level::info, spdlog::level::warn,
                    spdlog::level::err}[static_cast<int>(level)];
}

}  // namespace

void SetLogLevel(LogLevel level) { Logger().set_level(SpdlogLevel(level)); }

void LogText(LogLevel level, std::string_view text) {
  Logger().log(SpdlogLevel(level), "{}", Printable(text));
}

}  // namespace leitai
