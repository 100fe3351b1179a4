// A flag is declared once, with its type. Parsing, job files, help, completion, the dashboard's
// form and the command that reproduces a job all follow from the declaration.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/time.h"

namespace leitai {

namespace v1 {
class JobSpec;
}

struct Flag {
  enum class Type : uint8_t {
    kText,
    kSwitch,
    kInteger,
    kNumber,
    kTime,
    kPercent,
    kSize,
    kChoice,
    kPath,
    // Words with commas between them.
    kWords
  };

  // With its default and its variable.
  std::string HelpText() const;

  // Without the dashes.
  std::string name;
  std::string help;
  // What help calls its value, if not what its type gives.
  std::string placeholder;
  // Its default, as a user would write it.
  std::string usual;
  // For help: what happens without it, where no value says that.
  std::string otherwise;
  // A flag without which it has no effect, and so is refused and has no default.
  const Flag* needs = nullptr;
  // When a job is run again with this flag, it does not keep the flags of these names.
  std::vector<std::string> outdates;
  // Its values add up. Otherwise the last one counts.
  bool repeatable = false;
  // Braces in its value are text, and no sweep.
  bool is_free_text = false;
  // Its value can be a program or a command, which a job that is posted over HTTP may not name.
  bool may_name_program = false;
  // The variable that gives it when the command line does not.
  std::string variable;

  // The field of a job's spec that holds it: "adjudication.max_plies".
  std::string field;
  // The flag counts games, and the field pairs.
  bool field_has_pairs = false;
  // For a flag of a job that no one field holds: its values in a stored job.
  std::function<std::vector<std::string>(const v1::JobSpec&)> stored;

  // Its heading in help; a command's own flags have none.
  std::string group;

  // The functions below set the rest.
  Type type = Type::kText;
  std::optional<double> min;
  std::optional<double> max;
  // For a path, the words that it takes in place of one.
  std::vector<std::string> choices;
  std::function<absl::Status(std::string_view)> check;
};

// A flag whose values are read as a T.
template <typename T>
struct TypedFlag : Flag {
  using Parser = std::function<absl::StatusOr<T>(std::string_view)>;

  TypedFlag(Flag flag, Parser parser) : Flag(std::move(flag)), parse(std::move(parser)) {
    check = [read = parse](std::string_view text) { return read(text).status(); };
  }

  Parser parse;
};

TypedFlag<std::string> TextFlag(Flag flag);
TypedFlag<bool> SwitchFlag(Flag flag);
TypedFlag<int64_t> IntegerFlag(int64_t min, int64_t max, Flag flag);
TypedFlag<double> NumberFlag(double min, double max, Flag flag);
TypedFlag<Duration> TimeFlag(Flag flag);
// "3%" is read as 0.03, and `max` is such a fraction.
TypedFlag<double> PercentFlag(double max, Flag flag);
TypedFlag<uint64_t> SizeFlag(Flag flag);
// It is read in lower case.
TypedFlag<std::string> ChoiceFlag(std::vector<std::string> choices, Flag flag);
// Arguments::Path reads it.
Flag PathFlag(Flag flag, std::vector<std::string> words = {});
// Arguments::AllWords reads it.
Flag WordsFlag(Flag flag);

// The flag for a key or an option: "Opening_Plies" gives "opening-plies".
std::string FlagName(std::string_view key);

// A time or a fraction that reads back as itself.
std::string ExactTime(Duration time);
std::string ExactPercent(double fraction);

using Flags = std::vector<Flag>;

inline Flags operator+(Flags a, const Flags& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

Flags Grouped(const std::string& group, Flags flags);

// Another kind's flags, for a workflow whose message has a field named for that kind. Those that no
// field of that kind's holds are left out.
Flags NestedIn(const std::string& workflow, const std::string& kind, const Flags& flags);

// Null if there is none of this name.
const Flag* FindFlag(const Flags& flags, std::string_view name);

}  // namespace leitai
