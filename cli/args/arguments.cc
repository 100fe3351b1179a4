#include "cli/args/arguments.h"

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "cli/args/command.h"

namespace leitai {

std::string FlagName(std::string_view key) {
  std::string name = Lower(key);
  std::ranges::replace(name, '_', '-');
  return name;
}

void Arguments::Override(const Arguments& other) {
  for (const auto& [name, values] : other.values_) values_[name] = values;
}

const std::vector<Given>& Arguments::All(const std::string& name) const {
  static const std::vector<Given> kNone;
  return Has(name) ? values_.at(name) : kNone;
}

const Given* Arguments::Find(const std::string& name) const {
  return Has(name) ? &values_.at(name).back() : nullptr;
}

std::string Arguments::Text(const std::string& name, std::string_view otherwise) const {
  return Has(name) ? Find(name)->text : std::string(otherwise);
}

std::optional<std::filesystem::path> Arguments::Path(const std::string& name) const {
  if (!Has(name)) return std::nullopt;
  const Given& given = *Find(name);
  // Errors then show the path as it was typed.
  if (given.folder.empty() && !given.text.starts_with('~')) return given.text;
  return ResolvePath(given.text, given.folder);
}

absl::StatusOr<bool> Arguments::Switch(const std::string& name) const {
  if (!Has(name)) return false;
  return At(Find(name)->place, ParseSwitch(Text(name)));
}

absl::StatusOr<std::optional<int64_t>> Arguments::Int(const std::string& name, int64_t min,
                                                      int64_t max) const {
  if (!Has(name)) return std::nullopt;
  ASSIGN_OR_RETURN(const int64_t value, At(Find(name)->place, ParseInt(Text(name), min, max)));
  return value;
}

absl::StatusOr<std::optional<double>> Arguments::Number(const std::string& name, double min,
                                                        double max) const {
  if (!Has(name)) return std::nullopt;
  const std::optional<double> value = ToDouble(Trim(Text(name)));
  if (value && *value >= min && *value <= max) return value;
  return BadInput("{}: {} is not a number from {} to {}", Find(name)->place, Quoted(Text(name)),
                  min, max);
}

absl::StatusOr<std::optional<Duration>> Arguments::Time(const std::string& name) const {
  if (!Has(name)) return std::nullopt;
  ASSIGN_OR_RETURN(const Duration value, At(Find(name)->place, ParseDuration(Text(name))));
  return value;
}

absl::StatusOr<std::optional<double>> Arguments::Fraction(const std::string& name) const {
  if (!Has(name)) return std::nullopt;
  const std::string_view text = Trim(Find(name)->text);
  const std::optional<double> percent =
      text.ends_with('%') ? ToDouble(Trim(text.substr(0, text.size() - 1))) : std::nullopt;
  if (percent >= 0) return *percent / 100;
  return BadInput("{}: {} is not a percentage such as 3%", Find(name)->place, Quoted(text));
}

absl::StatusOr<std::string> Arguments::Choice(const std::string& name,
                                              const std::vector<std::string>& choices) const {
  std::string word = Lower(Trim(Text(name, choices.front())));
  if (std::ranges::find(choices, word) != choices.end()) return word;
  return BadInput("{}: {} is not one of {}", Find(name)->place, Quoted(Text(name)),
                  Join(choices, ", "));
}

}  // namespace leitai
