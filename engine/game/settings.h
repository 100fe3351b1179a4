// Named, typed settings: of an engine, and of a game's rules.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"

namespace leitai {

struct SettingSpec {
  enum class Type : uint8_t { kSwitch, kNumber, kChoice, kFile };

  static SettingSpec Switch(std::string name, bool initial, std::string help);
  static SettingSpec Number(std::string name, int initial, int min, int max, std::string help);
  // A number that an evaluation is linear in.
  static SettingSpec Weight(std::string term, std::string name, int initial, int min, int max,
                            std::string help);
  // The first choice is the default.
  static SettingSpec Choice(std::string name, std::vector<std::string> choices, std::string help);
  // One of the choices, or else the name of a file, whose value is one more than the last choice's.
  // A list of settings may have one of these.
  static SettingSpec File(std::string name, std::vector<std::string> choices, std::string help);

  absl::StatusOr<int> Parse(std::string_view text) const;
  std::string Text(int value) const;
  // "on|off", "0..100".
  std::string RangeText() const;

  std::string name;
  Type type = Type::kNumber;
  int initial = 0;
  int min = 0;
  int max = 0;
  std::vector<std::string> choices;
  std::string help;
  // For a weight of an evaluation, the term that it is part of, such as "mobility". Else empty.
  std::string term;
};

using SettingTexts = std::map<std::string, std::string>;

// A value for each of a list of settings.
class Settings {
 public:
  // Checks `given`, and gives the rest their defaults. `owner` and `noun` word the errors:
  // "classic has no setting 'x'". `specs` must outlive the result.
  static absl::StatusOr<Settings> Resolve(const std::vector<SettingSpec>& specs,
                                          const SettingTexts& given, std::string_view owner,
                                          std::string_view noun = "setting");

  // The defaults.
  explicit Settings(const std::vector<SettingSpec>& specs);

  // A switch is 0 or 1, and a choice its index. Aborts if there is no such setting.
  int Get(std::string_view name) const;
  bool On(std::string_view name) const { return Get(name) != 0; }

  // A setting's place in the list of specs. Aborts if there is no such setting.
  int IndexOf(std::string_view name) const;
  int at(int index) const { return values_[index]; }

  // The name that the kFile setting gives, if it is none of its choices; else empty.
  const std::string& file_name() const { return file_name_; }
  // What is in that file. Null until it is set, which it must be before an engine is made.
  const std::shared_ptr<const std::string>& file_content() const { return file_content_; }
  void set_file_content(std::shared_ptr<const std::string> content) {
    file_content_ = std::move(content);
  }

  // Every setting, in its canonical spelling.
  SettingTexts Texts() const;

 private:
  const std::vector<SettingSpec>* specs_;
  std::vector<int> values_;
  std::string file_name_;
  std::shared_ptr<const std::string> file_content_;
};

}  // namespace leitai
