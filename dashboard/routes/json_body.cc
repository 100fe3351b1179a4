#include "dashboard/routes/json_body.h"

#include <algorithm>

#include "base/status.h"
#include "base/text.h"

namespace leitai {

absl::StatusOr<JsonBody> JsonBody::Parse(std::string_view text,
                                         const std::vector<std::string>& keys) {
  JsonBody body;
  body.object_ = nlohmann::json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!body.object_.is_object()) return BadInput("the request is not a JSON object");
  for (const auto& [key, value] : body.object_.items()) {
    if (std::ranges::find(keys, key) == keys.end())
      return BadInput("the request has no key {}; {}", Quoted(key), Suggestion(key, keys));
    // Copying a value recurses, so none may be deep.
    if (std::ranges::any_of(value, &nlohmann::json::is_structured))
      return BadInput("{}: this holds a list or an object", key);
  }
  return body;
}

const nlohmann::json& JsonBody::Find(const std::string& key) const {
  static const nlohmann::json kNull;
  return object_.contains(key) ? object_.at(key) : kNull;
}

absl::StatusOr<std::string> JsonBody::Text(const std::string& key) const {
  const nlohmann::json& value = Find(key);
  if (value.is_null()) return "";
  if (!value.is_string()) return BadInput("{}: this is not a string", key);
  return value.get<std::string>();
}

absl::StatusOr<std::vector<std::string>> JsonBody::Texts(const std::string& key) const {
  const nlohmann::json& value = Find(key);
  if (value.is_null()) return std::vector<std::string>();
  if (!value.is_array() || !std::ranges::all_of(value, &nlohmann::json::is_string))
    return BadInput("{}: this is not a list of strings", key);
  return value.get<std::vector<std::string>>();
}

absl::StatusOr<std::optional<double>> JsonBody::Number(const std::string& key, double min,
                                                       double max) const {
  const nlohmann::json& value = Find(key);
  if (value.is_null()) return std::nullopt;
  if (!value.is_number() || value.get<double>() < min || value.get<double>() > max)
    return BadInput("{}: this is not a number from {} to {}", key, min, max);
  return value.get<double>();
}

absl::StatusOr<std::optional<int64_t>> JsonBody::Int(const std::string& key, int64_t min,
                                                     int64_t max) const {
  if (Find(key).is_null()) return std::nullopt;
  return At(key, ParseInt(Find(key).dump(), min, max));
}

absl::StatusOr<SettingTexts> JsonBody::Pairs(const std::string& key) const {
  const nlohmann::json& object = Find(key);
  if (!object.is_null() && !object.is_object()) return BadInput("{}: this is not an object", key);
  SettingTexts pairs;
  for (const auto& [name, value] : object.items())
    pairs[name] = value.is_string() ? value.get<std::string>() : value.dump();
  return pairs;
}

}  // namespace leitai
