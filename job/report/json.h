// Results for programs. docs/json.md lists every key, and none may change its meaning.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <google/protobuf/map.h>
#include <google/protobuf/message.h>
#include <nlohmann/json.hpp>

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

// A key for each field. One that is absent, empty or unspecified is null, and an enumeration's
// value is its word.
Json MessageJson(const google::protobuf::Message& message);

template <typename Messages>
Json MessagesJson(const Messages& messages) {
  Json list = Json::array();
  for (const auto& message : messages) list.push_back(MessageJson(message));
  return list;
}

Json NumberOrText(const std::string& text);

// The options of a game's rules, with numbers as numbers.
Json RulesJson(const google::protobuf::Map<std::string, std::string>& rules);

}  // namespace leitai
