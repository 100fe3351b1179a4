#include "job/versions/flag_sweep.h"

#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"
#include "job/options/game_flags.h"
#include "job/versions/engine_text.h"

namespace leitai {

bool MayBeSwept(const Flag& flag) {
  return !flag.repeatable && !flag.is_free_text && flag.name != GameFlag().name &&
         !flag.field.starts_with("placement.");
}

std::vector<std::string> SweptValues(const std::string& text) {
  std::vector<std::string> values = ExpandSweeps(text).value_or(std::vector<std::string>());
  if (values.size() < 2) return {text};
  for (std::string& value : values) value = Trim(UnescapeEngineText(value));
  return values;
}

std::string SweepText(const std::vector<std::string>& values) {
  if (values.size() == 1) return values.front();
  std::vector<std::string> escaped(values.size());
  std::ranges::transform(values, escaped.begin(), EscapeEngineText);
  return "{" + Join(escaped, ",") + "}";
}

absl::StatusOr<std::vector<VariantArguments>> ExpandFlagSweeps(const Flags& flags,
                                                               const Arguments& arguments) {
  std::vector<VariantArguments> variants = {{arguments}};
  for (const Flag& flag : flags) {
    const Given* given = arguments.Last(flag);
    if (given == nullptr || !MayBeSwept(flag)) continue;
    const std::vector<std::string> values = SweptValues(given->text);
    if (values.size() < 2) continue;
    if (variants.size() * values.size() > kMaxVariants)
      return BadInput("{}: the sweep makes more than the limit of {} jobs", given->place,
                      kMaxVariants);
    for (const VariantArguments& variant : std::exchange(variants, {})) {
      for (const std::string& value : values) {
        if (std::ranges::count(values, value) > 1)
          return BadInput("{}: the sweep has {} twice", given->place, Quoted(value));
        VariantArguments& made = variants.emplace_back(variant);
        made.arguments.Set(flag, {value, given->place, given->folder});
        const bool is_path = flag.type == Flag::Type::kPath && made.arguments.Path(flag);
        made.swept.emplace_back().set_name(flag.name);
        made.swept.back().set_value(is_path ? ResolvePath(value, given->folder).string() : value);
      }
    }
  }
  return variants;
}

std::string VariantLabel(const v1::Variant& variant) {
  std::vector<std::string> parts;
  for (const v1::Setting& flag : variant.flags()) {
    const std::filesystem::path value = flag.value();
    parts.push_back(Printable(
        flag.name() + "=" + (value.is_absolute() ? value.filename() : value).string(), 100));
  }
  return Join(parts, ", ");
}

}  // namespace leitai
