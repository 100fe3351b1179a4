#include "job/options/toml_text.h"

#include <algorithm>
#include <sstream>

#include "base/text.h"

namespace leitai {

absl::StatusOr<toml::table> ParseToml(std::string_view text, const std::filesystem::path& path) {
  // The parser recurses on dotted keys without a limit of its own.
  constexpr ptrdiff_t kMaxDotsInALine = 500;
  int number = 0;
  for (const std::string_view line : Split(text, '\n')) {
    ++number;
    if (std::ranges::count(line, '.') > kMaxDotsInALine) {
      return BadInput("{}:{}: a line is limited to {} dots", path.string(), number,
                      kMaxDotsInALine);
    }
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    return BadInput("{}:{}:{}: {}", path.string(), error.source().begin.line,
                    error.source().begin.column, error.description());
  }
}

std::vector<std::pair<std::string, const toml::node*>> Entries(const toml::table& table) {
  std::vector<std::pair<std::string, const toml::node*>> entries;
  for (const auto& [key, node] : table) entries.emplace_back(key.str(), &node);
  std::ranges::stable_sort(entries, {}, [](const auto& entry) {
    return std::pair(entry.second->source().begin.line, entry.second->source().begin.column);
  });
  return entries;
}

absl::StatusOr<std::string> ScalarText(const toml::node& node) {
  if (node.is_string()) return node.as_string()->get();
  if (node.is_integer()) return std::to_string(node.as_integer()->get());
  if (node.is_floating_point()) return fmt::format("{}", node.as_floating_point()->get());
  if (node.is_boolean()) return node.as_boolean()->get() ? "true" : "false";
  return BadInput("this must be one value: text, a number, true or false");
}

std::string TomlString(const std::string& text) {
  std::ostringstream out;
  out << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return out.str();
}

}  // namespace leitai
