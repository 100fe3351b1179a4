#include "worker/slots/prepared_job.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "base/encoding.h"
#include "base/files.h"
#include "base/status.h"
#include "base/system/machine.h"
#include "base/text.h"
#include "job/spec/network_file.h"
#include "job/spec/pins.h"
#include "job/spec/remark.h"
#include "job/spec/setup.h"
#include "leitai/v1/job.pb.h"
#include "worker/copies/file_finder.h"
#include "worker/play/trainer.h"
#include "worker/players/examination.h"
#include "worker/players/player.h"
#include "worker/players/probe.h"
#include "worker/players/program_player.h"
#include "worker/slots/memory_shares.h"

namespace leitai {
namespace {

// For a program that came without a profile. Files that the sender did not look for are looked for
// here, unless it runs in a sandbox.
absl::StatusOr<v1::Examination> ExamineHere(PreparedJob& job, int index, ProgramCache& cache,
                                            const PlayerContext& player_context) {
  EngineSetup& engine = job.setup.engines[index];
  v1::Program& program = *engine.spec.mutable_program();
  std::optional<FileFinder> finder;
  if (!program.has_found() && cache.confinement().sandbox.empty())
    finder.emplace(program, cache, job.holds);
  ASSIGN_OR_RETURN(*engine.spec.mutable_profile(),
                   ExamineProgram(job.setup, engine, finder ? &*finder : nullptr, player_context));
  v1::Examination examination;
  examination.set_engine(index);
  *examination.mutable_profile() = engine.spec.profile();
  if (finder) {
    *program.mutable_found() = finder->Found();
    program.mutable_found()->set_files_stay(true);
    *examination.mutable_found() = program.found();
  }
  return examination;
}

// The program lacks what the job needs of it, so another try would do no better.
absl::Status Lacks(const std::string& cause) { return absl::NotFoundError(cause); }

// Tries settings that tasks may give the program, so that a value that it does not take fails the
// job now, and not days later. Gives the warnings.
absl::StatusOr<std::vector<std::string>> TrySettings(const JobSetup& job, int index,
                                                     const PlayerContext& player_context) {
  EngineSetup probed = job.engines[index];
  probed.spec = WithSettings(probed.spec, job.workload.trials(index).settings());
  probed.spec.mutable_program()->set_protocol(probed.spec.profile().protocol());
  *probed.spec.mutable_program()->mutable_dialect() = probed.spec.profile().dialect();
  const absl::StatusOr<Detection> detection = DetectProtocol(job, probed, player_context);
  if (absl::IsInvalidArgument(detection.status())) return Lacks(MessageOf(detection.status()));
  RETURN_IF_ERROR(detection.status());
  return detection->identity.warnings;
}

absl::Status PrepareProgram(PreparedJob& job, int index, ProgramCache& cache,
                            const PlayerContext& player_context, v1::Answer& answer) {
  const JobSetup& setup = job.setup;
  const EngineSetup& engine = setup.engines[index];
  const std::string& name = engine.spec.name();
  RETURN_IF_ERROR(At(name, cache.Prepare(engine.spec.program(), job.holds, player_context.stop)));
  if (engine.spec.has_profile()) {
    RETURN_IF_ERROR(CheckCopy(setup, engine, player_context));
  } else {
    ASSIGN_OR_RETURN(job.examinations.emplace_back(),
                     ExamineHere(job, index, cache, player_context));
  }
  ASSIGN_OR_RETURN(job.choices[index], ChoiceOf(setup, engine));
  const v1::Profile& profile = engine.spec.profile();
  if (!setup.workload.needs_scores().empty() && !profile.gives_scores())
    return Lacks(
        fmt::format("{} needs scores, and {} reports none", setup.workload.needs_scores(), name));
  std::vector<std::string> warnings;
  if (index < setup.workload.trials_size()) {
    ASSIGN_OR_RETURN(warnings, TrySettings(setup, index, player_context));
  }
  warnings.insert(warnings.end(), profile.warnings().begin(), profile.warnings().end());
  *answer.add_remarks() =
      Note("program", "{subject}: {text}",
           {{"subject", name}, {"text", Introduction(profile.name(), job.choices[index])}});
  for (const std::string& message : profile.messages()) {
    *answer.add_remarks() =
        Note("program_said", "{subject} said: {text}", {{"subject", name}, {"text", message}});
  }
  for (const std::string& warning : warnings) {
    *answer.add_remarks() = Warning("program_behaviour", "{subject} {text}",
                                    {{"subject", name}, {"text", Printable(warning)}});
  }
  return absl::OkStatus();
}

}  // namespace

std::unique_ptr<Player> PreparedJob::MakePlayer(int engine, PlayerContext player_context) const {
  player_context.memory = memory;
  const EngineSetup& chosen = setup.engines[engine];
  return chosen.is_program() ? MakeProgramPlayer(setup, chosen, choices[engine], player_context)
                             : MakeBuiltinPlayer(chosen, player_context);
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
    if (NetworkHash(changed.setup.engines[index].spec) != NetworkHash(setup.engines[index].spec))
      return Broken("a lease names a network that its job does not have");
    if (const std::optional<Settings>& own = setup.engines[index].settings)
      changed.setup.engines[index].settings->set_file_content(own->file_content());
  }
  return changed;
}

absl::StatusOr<PreparedJob> ConsiderJob(const v1::Offer& offer, const WorkerOptions& options) {
  PreparedJob job;
  ASSIGN_OR_RETURN(job.setup, ReadSpec(offer.spec()));
  job.setup.workload = offer.workload();
  RETURN_IF_ERROR(CheckVersions(job.setup));
  RETURN_IF_ERROR(CheckBuiltinEngines(job.setup));
  const MemoryShares shares(options.shared_memory_bytes, options.machine_slots);
  job.slots = shares.SlotsFor(job.setup);
  // Other workers on the machine have their own slots' memory.
  job.memory = shares.ShareOf(job.setup, std::min(job.slots, options.slots));
  if (!options.limits_allocation) job.memory.allocated_bytes = 0;
  for (const v1::Engine& engine : offer.spec().engines()) {
    if (!engine.has_program()) continue;
    if (!options.allow_programs) return BadInput("it runs programs only with --allow-programs");
    if (!options.program_refusal.empty()) return BadInput("{}", options.program_refusal);
    const uint64_t limit = std::max(options.confinement.memory_bytes, job.memory.resident_bytes);
    if (limit > 0 && DeclaredMemory(engine) >= limit) {
      return BadInput("{} needs more memory than the {} MB that it can have here; see {}",
                      engine.name(), limit / kMebibyte,
                      options.slots < options.machine_slots ? "--concurrency" : "--memory-limit");
    }
  }
  return job;
}

absl::StatusOr<std::shared_ptr<const PreparedJob>> PrepareJob(PreparedJob considered,
                                                              const WorkerOptions& options,
                                                              ProgramCache& cache,
                                                              PlayerContext player_context,
                                                              v1::Answer& answer) {
  auto job = std::make_shared<PreparedJob>(std::move(considered));
  player_context.memory = job->memory;
  job->choices.resize(job->setup.engines.size());
  for (int index = 0; index < std::ssize(job->setup.engines); ++index) {
    if (job->setup.engines[index].is_program())
      RETURN_IF_ERROR(PrepareProgram(*job, index, cache, player_context, answer));
  }
  for (EngineSetup& engine : job->setup.engines) {
    const std::string hash = NetworkHash(engine.spec);
    if (hash.empty()) continue;
    ASSIGN_OR_RETURN(const std::filesystem::path path,
                     cache.Fetch(hash, job->holds, player_context.stop));
    RETURN_IF_ERROR(LoadNetwork(path, engine));
  }
  for (const std::string& hash : job->setup.spec.inputs()) {
    ASSIGN_OR_RETURN(job->inputs[hash], cache.Fetch(hash, job->holds, player_context.stop));
  }
  answer.mutable_examinations()->Assign(job->examinations.begin(), job->examinations.end());
  const int threads = std::max(options.machine_slots, job->setup.threads());
  if (job->setup.timed() && threads > UsableCores()) {
    *answer.add_remarks() = Warning("oversubscribed",
                                    "{subject} is oversubscribed: with {threads} on {cores}, "
                                    "engines get less time than their clocks say",
                                    {{"subject", HostName()},
                                     {"threads", Count(threads, "engine thread")},
                                     {"cores", Count(UsableCores(), "core")}});
  }
  return job;
}

void SetOutcome(const absl::Status& status, v1::Answer& answer) {
  answer.set_kind(status.ok()                ? v1::ANSWER_KIND_ACCEPTED
                  : absl::IsNotFound(status) ? v1::ANSWER_KIND_BROKEN
                                             : v1::ANSWER_KIND_FAILED);
  answer.set_cause(PrintableLines(MessageOf(status)));
  if (status.code() == kTrainerFailed) return answer.set_kind(v1::ANSWER_KIND_TRAINER_FAILED);
  if (const std::string cause = Lower(answer.cause());
      cause.find("memory") != std::string::npos || cause.find("alloc") != std::string::npos) {
    answer.mutable_cause()->append(
        "\n  each engine has a share of the machine's memory; memory=SIZE asks for more, and a "
        "worker's --memory-limit replaces it");
  }
}

}  // namespace leitai
