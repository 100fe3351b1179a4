// The log of a coordinator or worker, on standard error. Thread-safe.
#pragma once

#include <string_view>
#include <utility>

#include <fmt/core.h>

namespace leitai {

enum class LogLevel : uint8_t { kInfo, kWarning, kError };

// Drops what is below `level`.
void SetLogLevel(LogLevel level);

void LogText(LogLevel level, std::string_view text);

template <typename... Args>
void LogInfo(fmt::format_string<Args...> format, Args&&... args) {
  LogText(LogLevel::kInfo, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void LogWarning(fmt::format_string<Args...> format, Args&&... args) {
  LogText(LogLevel::kWarning, fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace leitai
