// A program's options: what it lists, and what we set them to.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/status.h"

namespace leitai {

struct ListedOption {
  // Checks a value, and gives it as the engine spells it: "true" or "false" for a check.
  absl::StatusOr<std::string> Spell(std::string_view value) const;

  std::string name;
  // "check", "spin", "combo", "button" or another word.
  std::string type;
  std::string default_value;
  std::optional<int64_t> min;
  std::optional<int64_t> max;
  std::vector<std::string> choices;
};

// Letter case does not matter, and an underscore stands for a space. Null if there is none.
const ListedOption* FindOption(const std::vector<ListedOption>& listed, std::string_view name);

struct OptionValue {
  std::string name;
  std::string value;
};

// Spells each as the engine does. One that it does not list, or cannot take, is an error.
absl::StatusOr<std::vector<OptionValue>> MatchOptions(const std::vector<ListedOption>& listed,
                                                      std::vector<OptionValue> wanted);

}  // namespace leitai
