// An engine's settings as a TOML file, with a line `name = value` for each.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

inline constexpr std::string_view kSettingsKey = "run.settings";

struct FiledSetting {
  v1::Setting setting;
  // "weights.toml:3".
  std::string place;
};

absl::StatusOr<std::vector<FiledSetting>> ReadSettingsFile(const std::filesystem::path& path);

// `heading` is one line, which becomes a comment.
std::string SettingsFileText(std::string_view heading, const std::vector<v1::Setting>& settings);

}  // namespace leitai
