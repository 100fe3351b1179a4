#include "job/kinds/reproduce.h"

#include <algorithm>
#include <iterator>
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
#include "job/versions/limit_flags.h"
#include "job/versions/stored_engine.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {
namespace {

void AppendFlags(const Flags& flags, const v1::JobSpec& spec, std::string& command) {
  const Arguments arguments = StoredArguments(flags, spec);
  const Flags changing_no_game = LabelAndFleetFlags();
  for (const Flag& flag : flags) {
    if (FindFlag(changing_no_game, flag.name) != nullptr) continue;
    for (const Given& given : arguments.All(flag)) {
      AppendWord(command, "--" + flag.name);
      if (flag.type != Flag::Type::kSwitch) AppendWord(command, ShellWord(given.text));
    }
  }
}

std::vector<std::string> EngineOperands(const JobSetup& setup) {
  std::vector<std::string> operands;
  for (const EngineSetup& engine : setup.engines) {
    EngineText text = TextOf(engine);
    std::ranges::move(OwnLimits(setup.spec, engine.spec), std::back_inserter(text.pairs));
    operands.push_back(text.ToString());
  }
  return operands;
}

}  // namespace

absl::StatusOr<std::string> CommandOf(const v1::JobSpec& spec) {
  ASSIGN_OR_RETURN(const JobSetup written, ReadSpec(AsWritten(spec)));
  const JobKind* kind = KindOf(written.spec);
  if (kind == nullptr) return BadInput("it is of no kind that this Leitai knows");
  std::string command = "leitai " + Join(kind->command, " ");
  for (const std::string& operand :
       kind->operands.stored ? kind->operands.stored(written.spec) : EngineOperands(written))
    AppendWord(command, ShellWord(operand));
  AppendFlags(kind->flags, written.spec, command);
  if (KindOf(spec) != kind) AppendFlags(KindOf(spec)->flags, spec, command);
  return command;
}

std::string ReproducingCommand(const v1::Job& job) {
  v1::JobSpec spec = job.spec();
  const std::string file = fmt::format("job-{}-book.txt", job.id());
  const bool lacks_file = spec.openings().has_book() && spec.openings().book().path().empty();
  if (lacks_file) {
    spec.mutable_openings()->mutable_book()->set_path(file);
    spec.mutable_openings()->mutable_book()->clear_encoding();
  }
  const absl::StatusOr<std::string> command = CommandOf(spec);
  if (!command.ok()) return "# this Leitai cannot read the job: " + MessageOf(command.status());
  if (!lacks_file || command->find(file) == std::string::npos) return *command;
  return fmt::format("leitai job export {} --book --output {}\n{}", job.id(), file, *command);
}

}  // namespace leitai
