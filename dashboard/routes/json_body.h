#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "base/status.h"
#include "engine/game/settings.h"

namespace leitai {

// A request's JSON object. A key that is absent or null gives an empty value, and errors name the
// key.
class JsonBody {
 public:
  // Any key but these is refused.
  static absl::StatusOr<JsonBody> Parse(std::string_view text,
                                        const std::vector<std::string>& keys);

  bool Has(const std::string& key) const { return !Find(key).is_null(); }

  absl::StatusOr<std::string> Text(const std::string& key) const;
  absl::StatusOr<std::vector<std::string>> Texts(const std::string& key) const;
  absl::StatusOr<std::optional<double>> Number(const std::string& key, double min,
                                               double max) const;
  absl::StatusOr<std::optional<int64_t>> Int(const std::string& key, int64_t min,
                                             int64_t max) const;
  // An object of strings and numbers.
  absl::StatusOr<SettingTexts> Pairs(const std::string& key) const;

 private:
  const nlohmann::json& Find(const std::string& key) const;

  nlohmann::json object_ = nlohmann::json::object();
};

}  // namespace leitai
