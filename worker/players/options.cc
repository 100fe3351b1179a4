#include "worker/players/options.h"

#include <algorithm>

#include "base/text.h"

namespace leitai {

absl::StatusOr<std::string> ListedOption::Spell(std::string_view value) const {
  if (type == "check") {
    ASSIGN_OR_RETURN(const bool on, ParseSwitch(value));
    return on ? "true" : "false";
  }
  if (type == "spin") {
    ASSIGN_OR_RETURN(const int64_t number,
                     ParseInt(value, min.value_or(INT64_MIN), max.value_or(INT64_MAX)));
    return std::to_string(number);
  }
  if (type != "combo" || choices.empty()) return std::string(value);
  for (const std::string& choice : choices) {
    if (EqualsIgnoreCase(choice, value)) return choice;
  }
  return BadInput("{} is not one of its values; {}", Quoted(value), Suggestion(value, choices));
}

const ListedOption* FindOption(const std::vector<ListedOption>& listed, std::string_view name) {
  const auto plain = [](std::string_view text) {
    std::string lower = Lower(text);
    std::ranges::replace(lower, '_', ' ');
    return lower;
  };
  const auto found = std::ranges::find(
      listed, plain(name), [&](const ListedOption& option) { return plain(option.name); });
  return found == listed.end() ? nullptr : &*found;
}

absl::StatusOr<std::vector<OptionValue>> MatchOptions(const std::vector<ListedOption>& listed,
                                                      std::vector<OptionValue> wanted) {
  for (auto& [name, value] : wanted) {
    const ListedOption* option = FindOption(listed, name);
    if (option == nullptr) {
      std::vector<std::string> names(listed.size());
      std::ranges::transform(listed, names.begin(), &ListedOption::name);
      return BadInput("has no option {}; {}", Quoted(name), Suggestion(name, names));
    }
    name = option->name;
    ASSIGN_OR_RETURN(value, At("cannot set its option " + Quoted(name), option->Spell(value)));
  }
  return wanted;
}

}  // namespace leitai
