#include "job/kinds/reproduce.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <string>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "job/games/match_flags.h"
#include "job/kinds/kind.h"
#include "job/kinds/registry.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/options/spec_fields.h"
#include "job/spec/setup.h"
#include "job/versions/engine_text.h"
#include "job/versions/flag_sweep.h"
#include "job/versions/limit_flags.h"
#include "job/versions/stored_engine.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {
namespace {

std::vector<std::string> EngineOperands(const JobSetup& setup) {
  std::vector<std::string> operands;
  for (const EngineSetup& engine : setup.engines) {
    EngineText text = TextOf(engine);
    std::ranges::move(OwnLimits(setup.spec, engine.spec), std::back_inserter(text.pairs));
    operands.push_back(text.ToString());
  }
  return operands;
}

std::vector<std::string> TextsOf(const Flag& flag, const v1::JobSpec& spec) {
  const Arguments arguments = StoredArguments({flag}, AsWritten(spec));
  std::vector<std::string> texts;
  for (const Given& given : arguments.All(flag)) texts.push_back(given.text);
  return texts;
}

absl::StatusOr<WrittenJob> WrittenSweepOf(const v1::JobSpec& sweep) {
  v1::JobSpec first = sweep.variants(0).spec();
  CopyLabels(sweep, first);
  ASSIGN_OR_RETURN(WrittenJob job, WrittenJobOf(first));
  std::map<std::string, std::vector<std::string>> swept;
  for (const v1::Variant& variant : sweep.variants()) {
    for (const v1::Setting& flag : variant.flags()) {
      if (std::ranges::count(swept[flag.name()], flag.value()) == 0)
        swept[flag.name()].push_back(flag.value());
    }
  }
  for (const auto& [name, values] : swept) {
    const Flag* flag = FindFlag(job.kind->flags, name);
    if (flag == nullptr || flag->repeatable)
      return BadInput("its variants differ in {}, which is no flag of theirs", Quoted(name));
    // Those of the first variant may not suit the others, as with generated openings and a book.
    for (const std::string& other : flag->outdates) {
      const Flag* kept = FindFlag(job.kind->flags, other);
      const auto differs = [&](const v1::Variant& variant) {
        return TextsOf(*kept, variant.spec()) != TextsOf(*kept, first);
      };
      if (kept != nullptr && !swept.contains(other) &&
          std::ranges::any_of(sweep.variants(), differs))
        job.arguments.Remove(other);
    }
    job.arguments.Set(*flag, {SweepText(values)});
  }
  return job;
}

}  // namespace

absl::StatusOr<WrittenJob> WrittenJobOf(const v1::JobSpec& spec) {
  if (!spec.variants().empty()) return WrittenSweepOf(spec);
  ASSIGN_OR_RETURN(const JobSetup written, ReadSpec(AsWritten(spec)));
  const JobKind* kind = KindOf(written.spec);
  if (kind == nullptr) return BadInput("it is of no kind that this Leitai knows");
  if (kind->command.empty()) return BadInput("only a workflow makes a {} job", kind->name);
  WrittenJob job{kind, StoredArguments(kind->flags, written.spec)};
  if (KindOf(spec) != kind) job.arguments.Override(StoredArguments(KindOf(spec)->flags, spec));
  for (std::string& operand :
       kind->operands.stored ? kind->operands.stored(written.spec) : EngineOperands(written))
    job.arguments.Add(kind->operands, {std::move(operand)});
  return job;
}

absl::StatusOr<std::string> CommandOf(const v1::JobSpec& spec) {
  ASSIGN_OR_RETURN(const WrittenJob job, WrittenJobOf(spec));
  std::string command = "leitai " + Join(job.kind->command, " ");
  for (const Given& operand : job.arguments.All(job.kind->operands))
    AppendWord(command, ShellWord(operand.text));
  const Flags changing_no_game = LabelAndFleetFlags();
  for (const Flag& flag : job.kind->flags) {
    if (FindFlag(changing_no_game, flag.name) != nullptr) continue;
    for (const Given& given : job.arguments.All(flag)) {
      if (flag.type != Flag::Type::kSwitch) {
        AppendWord(command, fmt::format("--{} {}", flag.name, ShellWord(given.text)));
      } else {
        AppendWord(command,
                   "--" + flag.name + (given.text == "true" ? "" : "=" + ShellWord(given.text)));
      }
    }
  }
  return command;
}

std::string BookFileOf(const v1::Job& job) { return fmt::format("job-{}-book.txt", job.id()); }

v1::JobSpec WithBookFile(const v1::Job& job) {
  v1::JobSpec spec = job.spec();
  const auto name_file = [&](v1::JobSpec& own) {
    if (!own.openings().has_book() || !own.openings().book().path().empty()) return;
    own.mutable_openings()->mutable_book()->set_path(BookFileOf(job));
    own.mutable_openings()->mutable_book()->clear_encoding();
  };
  name_file(spec);
  for (v1::Variant& variant : *spec.mutable_variants()) name_file(*variant.mutable_spec());
  return spec;
}

std::string BookExportFor(const v1::Job& job, std::string_view text) {
  if (text.find(BookFileOf(job)) == std::string_view::npos) return "";
  const v1::Job& holder =
      job.spec().openings().has_book() || job.jobs().empty() ? job : job.jobs(0);
  return fmt::format("leitai job export {} --book --output {}\n", holder.id(), BookFileOf(job));
}

std::string ReproducingCommand(const v1::Job& job) {
  const absl::StatusOr<std::string> command = CommandOf(WithBookFile(job));
  if (!command.ok())
    return "# this Leitai cannot make the job again: " + MessageOf(command.status());
  return BookExportFor(job, *command) + *command;
}

}  // namespace leitai
