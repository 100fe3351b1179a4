#include "job/options/flag.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "base/time.h"

namespace leitai {
namespace {

Flag OfType(Flag::Type type, std::string_view placeholder, Flag flag) {
  flag.type = type;
  if (flag.placeholder.empty()) flag.placeholder = placeholder;
  return flag;
}

}  // namespace

std::string Flag::HelpText() const {
  std::vector<std::string> asides;
  if (!usual.empty()) asides.push_back("default " + usual);
  if (!otherwise.empty()) asides.push_back("default: " + otherwise);
  if (!variable.empty()) asides.push_back("$" + variable);
  return asides.empty() ? help : fmt::format("{} ({})", help, Join(asides, "; "));
}

TypedFlag<std::string> TextFlag(Flag flag) {
  return {OfType(Flag::Type::kText, "TEXT", std::move(flag)),
          [](std::string_view text) { return std::string(text); }};
}

TypedFlag<bool> SwitchFlag(Flag flag) {
  return {OfType(Flag::Type::kSwitch, "", std::move(flag)), ParseSwitch};
}

TypedFlag<int64_t> IntegerFlag(int64_t min, int64_t max, Flag flag) {
  flag.min = min;
  flag.max = max;
  return {OfType(Flag::Type::kInteger, "N", std::move(flag)),
          [=](std::string_view text) { return ParseInt(text, min, max); }};
}

TypedFlag<double> NumberFlag(double min, double max, Flag flag) {
  flag.min = min;
  flag.max = max;
  return {OfType(Flag::Type::kNumber, "X", std::move(flag)),
          [=](std::string_view text) -> absl::StatusOr<double> {
            const std::optional<double> value = ToDouble(Trim(text));
            if (value && *value >= min && *value <= max) return *value;
            return BadInput("{} is not a number from {} to {}", Quoted(text), min, max);
          }};
}

TypedFlag<Duration> TimeFlag(Flag flag) {
  return {OfType(Flag::Type::kTime, "TIME", std::move(flag)),
          [](std::string_view text) { return ParseDuration(text); }};
}

TypedFlag<double> PercentFlag(double max, Flag flag) {
  return {OfType(Flag::Type::kPercent, "PERCENT", std::move(flag)),
          [=](std::string_view given) -> absl::StatusOr<double> {
            const std::string_view text = Trim(given);
            const std::optional<double> percent =
                text.ends_with('%') ? ToDouble(Trim(text.substr(0, text.size() - 1)))
                                    : std::nullopt;
            if (percent >= 0 && *percent / 100 <= max) return *percent / 100;
            return BadInput("{} is not a percentage such as 3%, of at most {}", Quoted(text),
                            ExactPercent(max));
          }};
}

TypedFlag<uint64_t> SizeFlag(Flag flag) {
  return {OfType(Flag::Type::kSize, "SIZE", std::move(flag)), ParseSize};
}

TypedFlag<std::string> ChoiceFlag(std::vector<std::string> choices, Flag flag) {
  flag.choices = choices;
  return {OfType(Flag::Type::kChoice, Join(choices, "|"), std::move(flag)),
          [=](std::string_view text) -> absl::StatusOr<std::string> {
            std::string word = Lower(Trim(text));
            if (std::ranges::count(choices, word) > 0) return word;
            return BadInput("{} is not one of {}", Quoted(text), Join(choices, ", "));
          }};
}

Flag PathFlag(Flag flag, std::vector<std::string> words) {
  flag.choices = words;
  words.insert(words.begin(), "FILE");
  return OfType(Flag::Type::kPath, Join(words, "|"), std::move(flag));
}

Flag WordsFlag(Flag flag) {
  flag.repeatable = true;
  return OfType(Flag::Type::kWords, "NAME", std::move(flag));
}

std::string FlagName(std::string_view key) {
  std::string name = Lower(key);
  std::ranges::replace(name, '_', '-');
  return name;
}

std::string ExactTime(Duration time) {
  return time % 1s == 0s ? fmt::format("{}s", time / 1s)
                         : fmt::format("{}ms", static_cast<double>(time.count()) / 1e6);
}

std::string ExactPercent(double fraction) { return fmt::format("{:.12g}%", 100 * fraction); }

Flags Grouped(const std::string& group, Flags flags) {
  for (Flag& flag : flags) flag.group = group;
  return flags;
}

Flags NestedIn(const std::string& workflow, const std::string& kind, const Flags& flags) {
  Flags nested;
  for (const Flag& flag : flags) {
    if (flag.field.starts_with(kind + "."))
      nested.emplace_back(flag).field = fmt::format("{}.{}", workflow, flag.field);
  }
  return nested;
}

const Flag* FindFlag(const Flags& flags, std::string_view name) {
  const auto found = std::ranges::find(flags, name, &Flag::name);
  return found == flags.end() ? nullptr : &*found;
}

}  // namespace leitai
