#include "worker/agent/prepared_job.h"

#include "base/encoding.h"
#include "base/machine.h"
#include "base/text.h"
#include "proto/wire/pins.h"
#include "worker/players/probe.h"
#include "worker/players/program_player.h"

namespace leitai {
namespace {

absl::Status CheckGivesScores(const JobSetup& job, const EngineSetup& engine,
                              const Profile& profile, const Surroundings& surroundings) {
  ASSIGN_OR_RETURN(const std::vector<LimitTrial> trials,
                   TryLimits(job, engine, profile, surroundings));
  if (std::ranges::any_of(
          trials, [](const LimitTrial& trial) { return trial.reply.figures.score.has_value(); }))
    return absl::OkStatus();
  return BadInput("--near-best needs scores, and {} reports none; use --random-plies",
                  engine.spec.name());
}

absl::StatusOr<Profile> MeetProgram(const JobSetup& job, const EngineSetup& engine,
                                    const Surroundings& surroundings, v1::Answer& answer) {
  EngineSetup probed = engine;
  if (const auto& depths = job.spec.speed().depths(); !depths.empty())
    probed.limits.depth = *depths.rbegin();
  // The two copies of an engine that is being tuned try the two ends of each range, so that a value
  // that it does not take fails the job now, and not days later.
  google::protobuf::RepeatedPtrField<v1::Setting> ends;
  for (const v1::TuneParameter& parameter : job.spec.tune().parameters()) {
    v1::Setting& setting = *ends.Add();
    setting.set_name(parameter.name());
    setting.set_value(
        fmt::format("{}", &engine == job.engines.data() ? parameter.max() : parameter.min()));
  }
  probed.spec = WithSettings(probed.spec, ends);
  ASSIGN_OR_RETURN(const Acquaintance found, ProbeProgram(job, probed, surroundings));
  const std::string& name = engine.spec.name();
  if (job.spec.selfplay().near_best_plies() > 0)
    RETURN_IF_ERROR(CheckGivesScores(job, engine, found.profile, surroundings));
  answer.add_notes(fmt::format("{}: {}", name, Introduction(found)));
  for (const std::string& note : found.identity.notes)
    answer.add_notes(fmt::format("{} said: {}", name, note));
  for (const std::string& warning : found.identity.warnings) {
    answer.add_warnings(Printable(fmt::format("{} {}", name, warning)));
  }
  return found.profile;
}

}  // namespace

std::unique_ptr<Player> PreparedJob::MakePlayer(int engine,
                                                const Surroundings& surroundings) const {
  const EngineSetup& chosen = setup.engines[engine];
  return chosen.is_program() ? MakeProgramPlayer(setup, chosen, profiles[engine], surroundings)
                             : MakeBuiltinPlayer(chosen, surroundings);
}

absl::StatusOr<PreparedJob> PreparedJob::WithSettingsOf(const v1::PairTask& task) const {
  PreparedJob changed = *this;
  for (const auto& [index, settings] : {std::pair(task.engine(), &task.engine_settings()),
                                        {task.opponent(), &task.opponent_settings()}}) {
    if (index >= setup.engines.size())
      return Broken("a lease names engines that its job does not have");
    ASSIGN_OR_RETURN(
        changed.setup.engines[index],
        ReadEngine(setup.game->type(), WithSettings(setup.engines[index].spec, *settings)));
  }
  return changed;
}

absl::StatusOr<std::shared_ptr<const PreparedJob>> PrepareJob(const v1::JobSpec& spec,
                                                              const WorkerOptions& options,
                                                              const Surroundings& surroundings,
                                                              v1::Answer& answer) {
  absl::StatusOr<JobSetup> setup = ReadSpec(spec);
  // The coordinator has read it, so it is this build that lacks something.
  if (!setup.ok()) return absl::FailedPreconditionError(setup.status().message());
  auto job = std::make_shared<PreparedJob>(PreparedJob{*std::move(setup)});
  RETURN_IF_ERROR(CheckVersions(job->setup));
  RETURN_IF_ERROR(CheckBuiltinEngines(job->setup));
  for (const EngineSetup& engine : job->setup.engines) {
    Profile& profile = job->profiles.emplace_back();
    if (!engine.is_program()) continue;
    if (!options.allow_programs) {
      return absl::FailedPreconditionError("it runs programs only with --allow-programs");
    }
    ASSIGN_OR_RETURN(job->installations.emplace_back(),
                     At(engine.spec.name(), surroundings.installer->Install(
                                                engine.spec.program(), true, surroundings.stop)));
    ASSIGN_OR_RETURN(profile, MeetProgram(job->setup, engine, surroundings, answer));
  }
  const int threads = std::max(options.machine_slots, job->setup.threads());
  if (job->setup.timed() && threads > UsableCores()) {
    answer.add_warnings(fmt::format(
        "{} is oversubscribed: with {} on {}, engines get less time than their clocks say",
        HostName(), Count(threads, "engine thread"), Count(UsableCores(), "core")));
  }
  return job;
}

void SetVerdict(const absl::Status& status, v1::Answer& answer) {
  answer.set_kind(status.ok() ? v1::ANSWER_KIND_ACCEPTED
                  : absl::IsFailedPrecondition(status) || absl::IsAborted(status)
                      ? v1::ANSWER_KIND_DECLINED
                      : v1::ANSWER_KIND_BROKEN);
  answer.set_cause(PrintableLines(MessageOf(status)));
}

}  // namespace leitai
