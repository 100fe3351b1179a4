#include "job/versions/settings_file.h"

#include <algorithm>
#include <set>

#include <absl/strings/ascii.h>

#include "base/encoding.h"
#include "base/files.h"
#include "base/system/text_file.h"
#include "base/text.h"
#include "job/options/toml_text.h"

namespace leitai {

absl::StatusOr<std::vector<FiledSetting>> ReadSettingsFile(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const std::string text, ReadTextFile(path, kMebibyte));
  ASSIGN_OR_RETURN(const toml::table table, ParseToml(text, path));
  std::vector<FiledSetting> settings;
  std::set<std::string> names;
  for (const auto& [name, node] : Entries(table)) {
    FiledSetting& filed = settings.emplace_back();
    filed.place = fmt::format("{}:{}", path.string(), node->source().begin.line);
    if (!names.insert(Lower(name)).second)
      return BadInput("{}: {} is given twice", filed.place, Quoted(name));
    filed.setting.set_name(name);
    ASSIGN_OR_RETURN(*filed.setting.mutable_value(), At(filed.place, ScalarText(*node)));
  }
  if (settings.empty()) return BadInput("{}: there is no setting in it", path.string());
  return settings;
}

std::string SettingsFileText(std::string_view heading, const std::vector<v1::Setting>& settings) {
  std::string text = fmt::format("# {}\n", Printable(heading));
  for (const v1::Setting& setting : settings) {
    const bool bare = std::ranges::all_of(
        setting.name(), [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
    const bool whole = std::to_string(ToInt(setting.value()).value_or(0)) == setting.value();
    text += fmt::format("{} = {}\n", bare ? setting.name() : TomlString(setting.name()),
                        whole ? setting.value() : TomlString(setting.value()));
  }
  return text;
}

}  // namespace leitai
