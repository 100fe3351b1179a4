#include "engine/game/settings.h"

#include <algorithm>
#include <cstdlib>

#include "base/text.h"

namespace leitai {

SettingSpec SettingSpec::Switch(std::string name, bool initial, std::string help) {
  return {std::move(name), Type::kSwitch, initial ? 1 : 0, 0, 1, {"off", "on"}, std::move(help)};
}

SettingSpec SettingSpec::Number(std::string name, int initial, int min, int max, std::string help) {
  return {std::move(name), Type::kNumber, initial, min, max, {}, std::move(help)};
}

SettingSpec SettingSpec::Weight(std::string term, std::string name, int initial, int min, int max,
                                std::string help) {
  SettingSpec spec = Number(std::move(name), initial, min, max, std::move(help));
  spec.term = std::move(term);
  return spec;
}

SettingSpec SettingSpec::Choice(std::string name, std::vector<std::string> choices,
                                std::string help) {
  const int last = static_cast<int>(choices.size()) - 1;
  return {std::move(name), Type::kChoice, 0, 0, last, std::move(choices), std::move(help)};
}

SettingSpec SettingSpec::File(std::string name, std::vector<std::string> choices,
                              std::string help) {
  SettingSpec spec = Choice(std::move(name), std::move(choices), std::move(help));
  spec.type = Type::kFile;
  return spec;
}

absl::StatusOr<int> SettingSpec::Parse(std::string_view text) const {
  if (type == Type::kSwitch) return ParseSwitch(text);
  if (type == Type::kNumber) return ParseInt(text, min, max);
  const auto found = std::ranges::find(choices, Lower(Trim(text)));
  if (found == choices.end() && (type != Type::kFile || Trim(text).empty())) {
    return BadInput("{} is not one of {}", Quoted(text), Join(choices, ", "));
  }
  return static_cast<int>(found - choices.begin());
}

std::string SettingSpec::Text(int value) const {
  return type == Type::kNumber ? std::to_string(value) : choices[value];
}

std::string SettingSpec::RangeText() const {
  if (type == Type::kNumber) return fmt::format("{}..{}", min, max);
  return Join(choices, "|") + (type == Type::kFile ? "|FILE" : "");
}

Settings::Settings(const std::vector<SettingSpec>& specs) : specs_(&specs) {
  for (const SettingSpec& spec : specs) values_.push_back(spec.initial);
}

absl::StatusOr<Settings> Settings::Resolve(const std::vector<SettingSpec>& specs,
                                           const SettingTexts& given, std::string_view owner,
                                           std::string_view noun) {
  Settings settings(specs);
  for (const auto& [name, text] : given) {
    const auto spec = std::ranges::find(specs, Lower(name), &SettingSpec::name);
    if (spec == specs.end()) {
      std::vector<std::string> known(specs.size());
      std::ranges::transform(specs, known.begin(), &SettingSpec::name);
      return BadInput("{} has no {} {}; {}", owner, noun, Quoted(name), Suggestion(name, known));
    }
    ASSIGN_OR_RETURN(settings.values_[spec - specs.begin()],
                     At(fmt::format("{}'s {} '{}'", owner, noun, spec->name), spec->Parse(text)));
    if (settings.values_[spec - specs.begin()] > spec->max) settings.file_name_ = text;
  }
  return settings;
}

int Settings::Get(std::string_view name) const { return at(IndexOf(name)); }

int Settings::IndexOf(std::string_view name) const {
  const auto spec = std::ranges::find(*specs_, name, &SettingSpec::name);
  if (spec == specs_->end()) std::abort();
  return static_cast<int>(spec - specs_->begin());
}

SettingTexts Settings::Texts() const {
  SettingTexts texts;
  for (size_t i = 0; i < values_.size(); ++i) {
    const SettingSpec& spec = (*specs_)[i];
    texts[spec.name] = values_[i] > spec.max ? file_name_ : spec.Text(values_[i]);
  }
  return texts;
}

}  // namespace leitai
