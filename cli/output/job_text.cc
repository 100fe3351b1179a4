#include "cli/output/job_text.h"

#include <google/protobuf/util/time_util.h>

#include "base/encoding.h"
#include "base/text.h"
#include "cli/output/table.h"
#include "cli/output/version_text.h"
#include "coordinator/core/ledger.h"
#include "proto/wire/convert.h"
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
  if (setup.spec.timing().scale_clock()) text += ", scaled by each worker's speed";
  if (setup.timed()) text += fmt::format("; margin {}", DurationText(setup.margin));
  return fmt::format("{}; {}: {}; seed {}", text, setup.spec.has_speed() ? "positions" : "openings",
                     OpeningsText(setup.spec.openings()), setup.spec.seed());
}

std::string SprtText(const v1::Job& job) {
  const v1::Sprt& sprt = job.spec().sprt();
  std::string text = LlrText(sprt, job.sprt());
  if (job.sprt().has_games_left())
    return text + fmt::format("\nAbout {} left", Count(job.sprt().games_left(), "game"));
  text += "\nVerdict: " + VerdictName(job.verdict());
  if (job.verdict() == v1::VERDICT_INCONCLUSIVE) return text + "; `job extend` adds games";
  const bool passed = job.verdict() == v1::VERDICT_PASSED;
  return text + fmt::format(
                    ". {} is accepted: {} is {} {:+g} against {}.\n"
                    "The Elo above and its interval allow for the test's stopping.",
                    passed ? "H1" : "H0", job.spec().engines(0).name(), passed ? "above" : "below",
                    passed ? sprt.elo0() : sprt.elo1(), job.spec().engines(1).name());
}

std::string EngineNames(const v1::JobSpec& spec) {
  if (spec.engines().empty()) return "(it cannot be read; `job show` says why)";
  std::vector<std::string> names;
  for (const v1::Engine& engine : spec.engines()) names.push_back(engine.name());
  return Printable(Join(names, "  "), 60);
}

}  // namespace

std::string StateName(v1::JobState state) {
  return EnumWord(v1::JobState_Name(state), "JOB_STATE_");
}

std::string KindName(const v1::JobSpec& spec) {
  const auto* field = v1::JobSpec::descriptor()->FindFieldByNumber(spec.kind_case());
  return field == nullptr ? "unknown" : field->name();
}

std::string TimeText(const google::protobuf::Timestamp& time) {
  return google::protobuf::util::TimeUtil::ToString(time);
}

std::string VerdictName(v1::Verdict verdict) {
  return EnumWord(v1::Verdict_Name(verdict), "VERDICT_");
}

std::string_view ModelName(const v1::Sprt& sprt) {
  return sprt.model() == v1::ELO_MODEL_LOGISTIC ? "logistic" : "normalized";
}

std::string HypothesesText(const v1::Sprt& sprt) {
  return fmt::format("{} Elo [{:g}, {:g}], alpha {:g}, beta {:g}", ModelName(sprt), sprt.elo0(),
                     sprt.elo1(), sprt.alpha(), sprt.beta());
}

std::string LlrText(const v1::Sprt& sprt, const v1::SprtReport& report) {
  return fmt::format("LLR {:.2f} ({:.2f}, {:.2f}) after {}; {}", report.llr(), report.lower_bound(),
                     report.upper_bound(), Count(report.pairs(), "pair"), HypothesesText(sprt));
}

std::string ExtentText(const v1::Job& job) {
  if (job.spec().has_speed()) return Count(job.units(), "sample");
  if (const uint64_t target = job.spec().selfplay().positions();
      target > 0 && job.state() != v1::JOB_STATE_FINISHED)
    return fmt::format("{} of {}", job.selfplay().positions(), Count(target, "position"));
  if (job.state() == v1::JOB_STATE_FINISHED || job.spec().has_sprt())
    return Count(job.games(), "game");
  return fmt::format("{} of {}", job.games(), Count(job.planned_games(), "game"));
}

Document JobDocument(const v1::Job& job) {
  const std::string& name = job.spec().name();
  const absl::StatusOr<JobSetup> setup = ReadSpec(job.spec());
  Document document;
  document.Add(fmt::format("Job {}{}: {}, {}{}\n{}", job.id(),
                           name.empty() ? "" : " (" + name + ")", StateName(job.state()),
                           ExtentText(job),
                           job.waiting().empty() ? "" : "; waiting: " + job.waiting(),
                           setup.ok() ? ConditionsText(*setup) : ""));
  // They may show a fault of an engine's, which the figures below no longer do.
  const std::vector<std::string> exclusions = ExclusionWarnings(job.incidents());
  if (!exclusions.empty()) document.Add("warning: " + Join(exclusions, "\nwarning: "));
  const std::string first_side = setup.ok() ? setup->game->type().side_names[kFirst] : "";
  if (job.units() > 0) {
    if (job.has_tournament()) AddTournament(job.tournament(), first_side, document);
    if (job.sprt().has_match()) AddTournament(job.sprt().match(), first_side, document);
    if (job.has_speed()) AddSpeed(job.spec(), job.speed(), document);
    if (job.selfplay().has_engine()) AddSelfPlay(job, first_side, document);
    if (job.has_tune()) AddTune(job, document);
  }
  if (setup.ok()) AddVersions(*setup, document);
  std::vector<std::string> remarks;
  const v1::Incidents& incidents = job.incidents();
  if (incidents.revoked_attempts() > 0) {
    remarks.push_back(fmt::format("note: {} lost or void, revoked, and issued again",
                                  Count(incidents.revoked_attempts(), "attempt")));
  }
  if (incidents.verified_units() > 0) {
    remarks.push_back(fmt::format("note: a second worker played {} again, and {} differed",
                                  Count(incidents.verified_units(), "unit"),
                                  incidents.mismatched_units()));
  }
  for (const std::string& note : job.notes()) remarks.push_back("note: " + note);
  for (const std::string& warning : job.warnings()) {
    if (std::ranges::count(exclusions, warning) == 0) remarks.push_back("warning: " + warning);
  }
  document.Add(Join(remarks, "\n"));
  if (!job.error().empty()) document.AddVerbatim("error: " + job.error());
  if (job.has_sprt()) document.Add(SprtText(job));
  if (job.has_speed() && job.verdict() != v1::VERDICT_UNSPECIFIED) {
    document.Add(fmt::format("Verdict: {}, with a limit of {:g}% slower",
                             VerdictName(job.verdict()), 100 * job.spec().speed().max_slowdown()));
  }
  return document;
}

std::string JobListText(const std::vector<v1::Job>& jobs) {
  if (jobs.empty()) return "There are no jobs.\n";
  Table table(
      {">Job", "State", "Kind", "Game", ">Played", "Verdict", "Created", "Name or engines"});
  for (const v1::Job& job : jobs) {
    const v1::JobSpec& spec = job.spec();
    table.AddRow({std::to_string(job.id()), StateName(job.state()), KindName(spec), spec.game(),
                  ExtentText(job), VerdictName(job.verdict()), TimeText(job.create_time()),
                  spec.name().empty() ? EngineNames(spec) : spec.name()});
  }
  return table.Text();
}

}  // namespace leitai
