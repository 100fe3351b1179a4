// The log of a coordinator or worker, on standard error. Thread-safe.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include <fmt/format.h>

namespace leitai {

enum class LogLevel : uint8_t { kDetail, kInfo, kWarning, kError };

// What a line is about, for programs that read the log. docs/operations.md lists the names.
struct LogEvent {
  std::string_view name;
  std::optional<uint64_t> job;
  std::string_view worker;
  std::optional<uint64_t> unit;
  std::optional<uint64_t> attempt;
};

// Drops what is below `level`.
void SetLogLevel(LogLevel level);
bool IsLogged(LogLevel level);

// From now on each line is a JSON object. Call it before any thread starts.
void LogAsJson();

void LogText(LogLevel level, const LogEvent& event, std::string_view text);

template <typename... Args>
void LogInfo(const LogEvent& event, fmt::format_string<Args...> format, Args&&... args) {
  LogText(LogLevel::kInfo, event, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void LogWarning(const LogEvent& event, fmt::format_string<Args...> format, Args&&... args) {
  LogText(LogLevel::kWarning, event, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace leitai
