// What the readers and writers of TOML files share.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <toml++/toml.h>

#include "base/status.h"

namespace leitai {

// An error names the file, the line and the column.
absl::StatusOr<toml::table> ParseToml(std::string_view text, const std::filesystem::path& path);

// In the file's order, which a table does not keep.
std::vector<std::pair<std::string, const toml::node*>> Entries(const toml::table& table);

absl::StatusOr<std::string> ScalarText(const toml::node& node);

// In quotes.
std::string TomlString(const std::string& text);

}  // namespace leitai
