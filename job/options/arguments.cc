#include "job/options/arguments.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "base/text.h"
#include "job/options/flag.h"

namespace leitai {

void Arguments::Override(const Arguments& other) {
  for (const auto& [name, values] : other.values_) values_[name] = values;
}

absl::Status Arguments::Check(const Flags& flags) const {
  for (const Flag& flag : flags) {
    for (const Given& given : All(flag)) {
      if (flag.check) RETURN_IF_ERROR(At(given.place, flag.check(given.text)));
      if (flag.needs != nullptr && !Has(*flag.needs))
        return BadInput("{}: this has no effect without --{}", given.place, flag.needs->name);
    }
  }
  return absl::OkStatus();
}

const std::vector<Given>& Arguments::All(const Flag& flag) const {
  static const std::vector<Given> kNone;
  return Has(flag) ? values_.at(flag.name) : kNone;
}

std::optional<std::filesystem::path> Arguments::Path(const Flag& flag) const {
  const Given* given = Last(flag);
  if (given == nullptr || std::ranges::count(flag.choices, Lower(given->text)) > 0)
    return std::nullopt;
  // Errors then show the path as it was typed.
  if (given->folder.empty() && !given->text.starts_with('~')) return given->text;
  return ResolvePath(given->text, given->folder);
}

std::vector<std::string> Arguments::AllWords(const Flag& flag) const {
  std::vector<std::string> words;
  for (const Given& given : All(flag)) {
    for (const std::string_view word : Words(given.text, ", ")) words.emplace_back(word);
  }
  return words;
}

}  // namespace leitai
