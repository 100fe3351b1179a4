// Errors. A message is written for the user: the place, the cause and the way out.
#pragma once

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <absl/status/status.h>
#include <absl/status/statusor.h>
#include <fmt/format.h>

namespace leitai {

// The user asked for something that cannot be done; the command exits with status 2.
template <typename... Args>
absl::Status BadInput(fmt::format_string<Args...> format, Args&&... args) {
  return absl::InvalidArgumentError(fmt::format(format, std::forward<Args>(args)...));
}

// Something that should have worked did not; the command exits with status 4.
template <typename... Args>
absl::Status Broken(fmt::format_string<Args...> format, Args&&... args) {
  return absl::InternalError(fmt::format(format, std::forward<Args>(args)...));
}

inline std::string MessageOf(const absl::Status& status) { return std::string(status.message()); }

// Puts "place: " before an error's message.
inline absl::Status At(std::string_view place, const absl::Status& status) {
  if (status.ok() || place.empty()) return status;
  return {status.code(), fmt::format("{}: {}", place, MessageOf(status))};
}

template <typename T>
absl::StatusOr<T> At(std::string_view place, absl::StatusOr<T> value) {
  if (value.ok()) return value;
  return At(place, value.status());
}

inline std::string ErrnoText(int error = errno) { return std::generic_category().message(error); }

// The machine is short of something, such as descriptors, memory or disk, so the same call may work
// later. Such an error says nothing about what was asked for.
template <typename... Args>
absl::Status Shortage(fmt::format_string<Args...> format, Args&&... args) {
  return absl::ResourceExhaustedError(fmt::format(format, std::forward<Args>(args)...));
}

inline bool IsShortage(const absl::Status& status) { return absl::IsResourceExhausted(status); }

}  // namespace leitai

// `target` may be a declaration, which parentheses would break.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define LEITAI_JOIN_TOKENS(a, b) a##b
#define LEITAI_JOIN(a, b) LEITAI_JOIN_TOKENS(a, b)
#define LEITAI_RETURN_IF_ERROR(holder, expression)                       \
  do {                                                                   \
    if (absl::Status holder = (expression); !holder.ok()) return holder; \
  } while (false)
#define RETURN_IF_ERROR(expression) \
  LEITAI_RETURN_IF_ERROR(LEITAI_JOIN(holder_, __COUNTER__), expression)
#define LEITAI_ASSIGN_OR_RETURN(holder, target, expression) \
  auto holder = (expression);                               \
  if (!holder.ok()) return holder.status();                 \
  target = *std::move(holder)
#define ASSIGN_OR_RETURN(target, expression) \
  LEITAI_ASSIGN_OR_RETURN(LEITAI_JOIN(holder_, __COUNTER__), target, expression)
// NOLINTEND(bugprone-macro-parentheses)
