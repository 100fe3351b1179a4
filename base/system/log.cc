#include "base/system/log.h"

#include <array>

#include <nlohmann/json.hpp>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "base/encoding.h"

namespace leitai {
namespace {

bool log_is_json = false;

spdlog::logger& Logger() {
  static spdlog::logger logger("", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  return logger;
}

spdlog::level::level_enum SpdlogLevel(LogLevel level) {
  return std::array{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                    spdlog::level::err}[static_cast<int>(level)];
}

// The members of an object, without its braces.
std::string JsonMembers(const LogEvent& event, const std::string& text) {
  nlohmann::ordered_json json = {{"event", event.name}};
  if (event.job) json["job"] = *event.job;
  if (!event.worker.empty()) json["worker"] = Printable(event.worker);
  if (event.unit) json["unit"] = *event.unit;
  if (event.attempt) json["attempt"] = *event.attempt;
  json["message"] = text;
  const std::string object = json.dump();
  return object.substr(1, object.size() - 2);
}

}  // namespace

void SetLogLevel(LogLevel level) { Logger().set_level(SpdlogLevel(level)); }

bool IsLogged(LogLevel level) { return Logger().should_log(SpdlogLevel(level)); }

void LogAsJson() {
  log_is_json = true;
  Logger().set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l",%v})",
                       spdlog::pattern_time_type::utc);
}

void LogText(LogLevel level, const LogEvent& event, std::string_view text) {
  if (!IsLogged(level)) return;
  const std::string line = Printable(text);
  Logger().log(SpdlogLevel(level), "{}", log_is_json ? JsonMembers(event, line) : line);
}

}  // namespace leitai
