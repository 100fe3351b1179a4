#include "cli/output/job_text.h"

#include <google/protobuf/util/time_util.h>

#include "base/encoding.h"
#include "base/text.h"
#include "cli/output/table.h"
#include "proto/wire/setup.h"

namespace leitai {
namespace {

std::string OpeningsText(const v1::Openings& openings) {
  if (openings.has_none()) return "none";
  if (openings.has_generated())
    return fmt::format("{} plies, from the seed", openings.generated().plies());
  return fmt::format("{} from {}", openings.book().size(), Printable(openings.book().name()));
}

std::string LimitsText(const Limits& limits) {
  std::vector<std::string> parts;
  if (limits.depth) parts.push_back(fmt::format("depth {}", *limits.depth));
  if (limits.nodes) parts.push_back(Count(*limits.nodes, "node"));
  if (limits.clock) parts.push_back("clock " + limits.clock->control().Text());
  if (limits.move_time) parts.push_back(DurationText(*limits.move_time) + " a move");
  return Join(parts, ", ");
}

// The limits that all engines share, which their names therefore do not show.
std::string ConditionsText(const JobSetup& setup) {
  Limits shared = setup.engines.front().limits;
  for (const EngineSetup& engine : setup.engines) {
    if (engine.limits.depth != shared.depth) shared.depth.reset();
    if (engine.limits.nodes != shared.nodes) shared.nodes.reset();
    if (engine.limits.move_time != shared.move_time) shared.move_time.reset();
    if (LimitsText({.clock = engine.limits.clock}) != LimitsText({.clock = shared.clock}))
      shared.clock.reset();
  }
  std::string text = setup.game->Title();
  if (shared.any()) text += "; " + LimitsText(shared);
  if (setup.timed()) text += fmt::format("; margin {}", DurationText(setup.margin));
  return fmt::format("{}; openings: {}; seed {}\n", text, OpeningsText(setup.spec.openings()),
                     setup.spec.seed());
}

std::string EngineNames(const v1::JobSpec& spec) {
  std::vector<std::string> names;
  for (const v1::Engine& engine : spec.engines()) names.push_back(engine.name());
  return Printable(Join(names, "  "), 60);
}

}  // namespace

std::string StateName(v1::JobState state) {
  const std::string& name = v1::JobState_Name(state);
  return name.empty() ? "unknown" : Lower(name.substr(std::string_view("JOB_STATE_").size()));
}

std::string KindName(const v1::JobSpec& spec) {
  const auto* field = v1::JobSpec::descriptor()->FindFieldByNumber(spec.kind_case());
  return field == nullptr ? "unknown" : field->name();
}

std::string TimeText(const google::protobuf::Timestamp& time) {
  return google::protobuf::util::TimeUtil::ToString(time);
}

std::string JobText(const v1::Job& job) {
  const std::string& name = job.spec().name();
  std::string text =
      fmt::format("Job {}{}: {}, {}{}\n", job.id(), name.empty() ? "" : " (" + name + ")",
                  StateName(job.state()),
                  job.state() == v1::JOB_STATE_FINISHED
                      ? Count(job.games(), "game")
                      : fmt::format("{} of {}", job.games(), Count(job.planned_games(), "game")),
                  job.waiting().empty() ? "" : "; waiting: " + job.waiting());
  const absl::StatusOr<JobSetup> setup = ReadSpec(job.spec());
  if (setup.ok()) text += ConditionsText(*setup);
  if (job.has_tournament() && job.games() > 0) {
    text += "\n" + TournamentText(job.tournament(),
                                  setup.ok() ? setup->game->type().side_names[kFirst] : "");
  }
  if (!job.notes().empty() || !job.warnings().empty() || !job.error().empty()) text += "\n";
  for (const std::string& note : job.notes()) text += fmt::format("note: {}\n", note);
  for (const std::string& warning : job.warnings()) text += fmt::format("warning: {}\n", warning);
  if (!job.error().empty()) text += fmt::format("error: {}\n", job.error());
  return PrintableLines(text);
}

std::string JobListText(const std::vector<v1::Job>& jobs) {
  if (jobs.empty()) return "There are no jobs.\n";
  Table table({">Job", "State", "Kind", "Game", ">Games", "Created", "Name or engines"});
  for (const v1::Job& job : jobs) {
    const v1::JobSpec& spec = job.spec();
    table.AddRow({std::to_string(job.id()), StateName(job.state()), KindName(spec), spec.game(),
                  fmt::format("{}/{}", job.games(), job.planned_games()),
                  TimeText(job.create_time()),
                  spec.name().empty() ? EngineNames(spec) : spec.name()});
  }
  return table.Text();
}

}  // namespace leitai
