// Results go to standard output, and all else to standard error.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "base/status.h"

namespace leitai {

// Keeps its keys in the order given.
using Json = nlohmann::ordered_json;

template <typename T>
Json OrNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json(nullptr);
}
template <typename T>
Json OrNull(bool known, const T& value) {
  return known ? Json(value) : Json(nullptr);
}
inline Json OrNull(std::string_view text) { return OrNull(!text.empty(), text); }

// On one line, or indented.
std::string JsonText(const Json& json, int indent = -1);

// Fail if the text could not be written, as on a full disk.
absl::Status Print(std::string_view text);
absl::Status PrintJson(const Json& json);

void PrintNotice(std::string_view line);

}  // namespace leitai
