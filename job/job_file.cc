#include "job/job_file.h"

#include <algorithm>
#include <memory>

#include "base/files.h"
#include "base/status.h"
#include "base/system/text_file.h"
#include "base/text.h"
#include "engine/game/game.h"
#include "job/kinds/kind.h"
#include "job/kinds/registry.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/options/game_flags.h"
#include "job/options/toml_text.h"
#include "job/versions/engine_spec.h"
#include "job/versions/engine_text.h"
#include "job/versions/flag_sweep.h"

namespace leitai {
namespace {

std::string KeyOfFlag(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

// A table's value needs no escapes. A list is a sweep, and so is a value that is all in braces.
absl::Status AppendPairs(const std::string& key, const toml::node& node, std::string& text) {
  if (const toml::table* table = node.as_table()) {
    for (const auto& [inner, value] : Entries(*table)) {
      RETURN_IF_ERROR(
          AppendPairs(key.empty() ? inner : fmt::format("{}.{}", key, inner), *value, text));
    }
    return absl::OkStatus();
  }
  if (EqualsIgnoreCase(key, "engine")) return absl::OkStatus();
  std::vector<std::string> values;
  if (const toml::array* list = node.as_array()) {
    if (list->empty() && !IsListKey(Lower(key)))
      return BadInput("{}: the sweep has no values", key);
    for (const toml::node& element : *list) {
      ASSIGN_OR_RETURN(const std::string value, At(key, ScalarText(element)));
      values.push_back(EscapeEngineText(value));
    }
    if (values.size() > 1 && !IsListKey(Lower(key))) values = {"{" + Join(values, ",") + "}"};
  } else {
    ASSIGN_OR_RETURN(const std::string value, At(key, ScalarText(node)));
    values = {value.starts_with('{') && value.ends_with('}') ? value : EscapeEngineText(value)};
  }
  for (const std::string& value : values)
    text += fmt::format(",{}={}", EscapeEngineText(key), value);
  return absl::OkStatus();
}

// An engine or an `each`, which may be written as a table.
absl::StatusOr<std::string> ListedText(const std::string& flag, const toml::node& node) {
  const toml::table* table = node.as_table();
  if (table == nullptr || (flag != kEngineOperands.name && flag != kEachFlag.name))
    return ScalarText(node);
  std::string text;
  for (const auto& [key, value] : Entries(*table)) {
    if (!EqualsIgnoreCase(key, "engine")) continue;
    ASSIGN_OR_RETURN(text, At(key, ScalarText(*value)));
  }
  if (text.empty() == (flag == kEngineOperands.name)) {
    return BadInput(
        "an engine's table, and no other, has the key 'engine': a built-in name or a program");
  }
  RETURN_IF_ERROR(AppendPairs("", node, text));
  return text;
}

// A list is a sweep.
absl::StatusOr<std::string> SweptText(const toml::node& node) {
  if (!node.is_array()) return ScalarText(node);
  std::vector<std::string> values;
  for (const toml::node& element : *node.as_array()) {
    ASSIGN_OR_RETURN(values.emplace_back(), ScalarText(element));
  }
  if (values.empty()) return BadInput("the sweep has no values");
  return SweepText(values);
}

std::string ValueText(const Flag& flag, const Given& given) {
  if (std::vector<std::string> values = SweptValues(given.text);
      values.size() > 1 && MayBeSwept(flag)) {
    for (std::string& value : values) value = ValueText(flag, {value, given.place, given.folder});
    return "[" + Join(values, ", ") + "]";
  }
  if (flag.type == Flag::Type::kSwitch)
    return ParseSwitch(given.text).value_or(false) ? "true" : "false";
  if (flag.type == Flag::Type::kPath && std::ranges::count(flag.choices, Lower(given.text)) == 0)
    return TomlString(ResolvePath(given.text, given.folder));
  const bool is_number = flag.type == Flag::Type::kInteger || flag.placeholder == "N";
  const std::optional<int64_t> number = is_number ? ToInt(given.text) : std::nullopt;
  return number ? std::to_string(*number) : TomlString(given.text);
}

class JobFileReader {
 public:
  explicit JobFileReader(std::filesystem::path path) : path_(std::move(path)) {}

  absl::StatusOr<WrittenJob> Read(const toml::table& table) {
    for (const auto& [key, node] : Entries(table)) {
      if (FlagName(key) == "kind") RETURN_IF_ERROR(At(PlaceOf(key, *node), ReadKind(*node)));
    }
    const Flags flags = file_.kind->flags + Flags{file_.kind->operands, kConcurrencyFlag};
    for (const auto& [key, node] : Entries(table)) {
      if (FlagName(key) == "kind") continue;
      const auto flag = std::ranges::find(flags, FlagName(key), &Flag::name);
      if (flag == flags.end()) {
        std::vector<std::string> known = {"kind"};
        for (const Flag& other : flags) known.push_back(KeyOfFlag(other.name));
        return BadInput("{}:{}: a {} job has no key {}; {}", path_.string(),
                        node->source().begin.line, file_.kind->name, Quoted(key),
                        Suggestion(key, known));
      }
      if (file_.arguments.Has(*flag))
        return BadInput("{}: this is given twice", PlaceOf(key, *node));
      if (flag->repeatable && node->is_array()) {
        for (const toml::node& element : *node->as_array())
          RETURN_IF_ERROR(Add(*flag, key, element));
      } else {
        RETURN_IF_ERROR(Add(*flag, key, *node));
      }
    }
    return std::move(file_);
  }

 private:
  std::string PlaceOf(const std::string& key, const toml::node& node) const {
    return fmt::format("{}:{}: {}", path_.string(), node.source().begin.line, key);
  }

  absl::Status ReadKind(const toml::node& node) {
    ASSIGN_OR_RETURN(const std::string name, ScalarText(node));
    std::vector<std::string> known;
    for (const JobKind& kind : JobKinds()) {
      if (kind.command.empty()) continue;
      known.push_back(kind.name);
      if (Lower(name) == kind.name || Lower(name) == Join(kind.command, " ") ||
          (!name.empty() && Lower(name) == kind.alias)) {
        file_.kind = &kind;
        return absl::OkStatus();
      }
    }
    return BadInput("there is no kind of job {}; {}", Quoted(name), Suggestion(name, known));
  }

  absl::Status Add(const Flag& flag, const std::string& key, const toml::node& node) {
    const std::string place = PlaceOf(key, node);
    ASSIGN_OR_RETURN(std::string text, At(place, flag.repeatable    ? ListedText(flag.name, node)
                                                 : MayBeSwept(flag) ? SweptText(node)
                                                                    : ScalarText(node)));
    file_.arguments.Add(flag, {std::move(text), place, ResolvePath(path_.string()).parent_path()});
    return absl::OkStatus();
  }

  std::filesystem::path path_;
  WrittenJob file_{.kind = &JobKinds().front()};
};

}  // namespace

absl::StatusOr<WrittenJob> ParseJobFile(std::string_view text, const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const toml::table table, ParseToml(text, path));
  return ReadJobTable(table, path);
}

absl::StatusOr<WrittenJob> ReadJobTable(const toml::table& table,
                                        const std::filesystem::path& path) {
  return JobFileReader(path).Read(table);
}

absl::StatusOr<WrittenJob> ReadJobFile(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const std::string text, ReadTextFile(path, kMaxJobFileBytes));
  return ParseJobFile(text, path);
}

absl::StatusOr<std::string> JobFileText(const JobKind& kind, const Arguments& arguments) {
  std::string text = fmt::format("kind = {}\n", TomlString(kind.name));
  const bool names_engines = kind.operands.name == kEngineOperands.name;
  ASSIGN_OR_RETURN(const std::vector<VariantArguments> variants,
                   ExpandFlagSweeps(kind.flags, arguments));
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(variants.front().arguments));
  if (names_engines) text += fmt::format("game = {}\n", TomlString(game->type().name));
  for (const Flag& flag : kind.flags + Flags{kConcurrencyFlag, kind.operands}) {
    const std::vector written_apart = {GameFlag().name, kEachFlag.name, kEngineOperands.name};
    if (!arguments.Has(flag) || std::ranges::count(written_apart, flag.name) > 0) continue;
    std::vector<std::string> values;
    for (const Given& given : arguments.All(flag)) values.push_back(ValueText(flag, given));
    text += fmt::format("{} = {}\n", KeyOfFlag(flag.name),
                        flag.repeatable ? "[" + Join(values, ", ") + "]" : values.back());
  }
  if (!arguments.Has(kEngineOperands)) return text;
  ASSIGN_OR_RETURN(const std::vector<WrittenEngine> engines,
                   ReadWrittenEngines(game->type(), arguments));
  text += "engines = [\n";
  for (const WrittenEngine& engine : engines)
    text += fmt::format("  {},\n", TomlString(engine.text.ToString()));
  return text + "]\n";
}

}  // namespace leitai
