#include "cli/commands/examiner.h"

#include <algorithm>
#include <functional>
#include <thread>
#include <utility>

#include "base/encoding.h"
#include "base/files.h"
#include "base/pause.h"
#include "base/status.h"
#include "base/system/content_store.h"
#include "base/system/core_turn.h"
#include "base/system/process.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "base/time.h"
#include "engine/game/game.h"
#include "engine/registry.h"
#include "job/kinds/registry.h"
#include "job/spec/program_check.h"
#include "job/spec/program_files.h"
#include "job/spec/remark.h"
#include "job/spec/setup.h"
#include "job/versions/flag_sweep.h"
#include "job/versions/program_spec.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"
#include "worker/copies/cache_folder.h"
#include "worker/copies/file_finder.h"
#include "worker/copies/unused_files.h"
#include "worker/players/examination.h"
#include "worker/players/protocol.h"
#include "worker/players/session.h"

namespace leitai {
namespace {

// The user is told of an examination that takes longer.
constexpr Duration kQuietTime = 3s;

// Leaves out the list of unused files, which must be made anew.
void AddFoundFiles(const v1::FoundFiles& more, v1::FoundFiles& found) {
  const auto unite = [](const auto& items, auto& united, const auto& key_of) {
    for (const auto& item : items) {
      if (std::ranges::count(united, std::invoke(key_of, item), key_of) == 0) *united.Add() = item;
    }
  };
  unite(more.files(), *found.mutable_files(), &v1::PinnedFile::path);
  unite(more.links(), *found.mutable_links(), &v1::Link::path);
  unite(more.folders(), *found.mutable_folders(), std::identity());
  unite(more.environment(), *found.mutable_environment(), std::identity());
  unite(more.unnamed(), *found.mutable_unnamed(), std::identity());
  found.set_absolute(found.absolute() || more.absolute());
}

// `named` has the ids that the user gave.
absl::Status CheckNamedVersions(const v1::JobSpec& named) {
  ASSIGN_OR_RETURN(const JobSetup job, CompleteSpec(named));
  for (int i = 0; i < named.engines_size(); ++i) {
    const v1::Engine& engine = named.engines(i);
    const std::string& actual = job.spec.engines(i).version();
    if (engine.version().empty() || engine.version() == actual ||
        !engine.profile().failure().empty())
      continue;
    return BadInput(
        "{}: this is version {}, and no stored job has it as version {}; give the --data or "
        "--coordinator that has, or take out {}=",
        engine.name(), actual, engine.version(), kVersionKey);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckProtocols(const v1::JobSpec& spec) {
  ASSIGN_OR_RETURN(const GameType* game, FindGameType(spec.game()));
  for (const v1::Engine& engine : spec.engines()) {
    if (engine.has_program())
      RETURN_IF_ERROR(At(engine.name(), CandidateProtocols(*game, engine.program()).status()));
  }
  return absl::OkStatus();
}

ProgramExaminer::ProgramExaminer(ProgramSources& sources, const Options& options)
    : sources_(sources),
      options_(options),
      cache_(options.cache_folder, kDefaultCacheBytes,
             [&sources](const std::string& sha256, const ChunkSink& sink,
                        const std::atomic<bool>* /*stop*/) {
               return ReadChunks(sources.PathOf(sha256), sink);
             }),
      player_context_{options.stop, options.log_folder, &cache_} {}

absl::Status ProgramExaminer::Examine(v1::JobSpec& spec, std::vector<v1::Remark>& warnings) {
  if (!spec.variants().empty()) return ExamineVariants(spec, warnings);
  if (std::ranges::none_of(spec.engines(), [](const v1::Engine& engine) {
        return engine.has_program() || !engine.version().empty();
      })) {
    return absl::OkStatus();
  }
  RETURN_IF_ERROR(CheckProtocols(spec));
  ASSIGN_OR_RETURN(JobSetup job, CompleteSpec(spec));
  job.workload = WorkloadOf(spec);
  bool has_failed = false;
  for (int i = 0; i < spec.engines_size(); ++i) {
    v1::Engine& engine = *spec.mutable_engines(i);
    v1::JobSpec alone;
    *alone.add_engines() = engine;
    const auto is_elsewhere = [&](const std::string& hash) {
      return sources_.PathOf(hash).empty();
    };
    // A stored version has its files, and the first worker finds its profile under these rules.
    if (!engine.has_program() || std::ranges::any_of(TravellingFiles(alone), is_elsewhere))
      continue;
    ASSIGN_OR_RETURN(const std::string failure, ExamineEngine(job, job.engines[i], engine));
    RETURN_IF_ERROR(At(engine.name(), KeepFiles(engine)));
    if (failure.empty()) continue;
    if (options_.for_fleet) {
      warnings.push_back(Warning("not_examined",
                                 "it is left to the workers to start {subject}, since here: {text}",
                                 {{"subject", engine.name()}, {"text", FirstLine(failure)}}));
    } else if (!std::exchange(has_failed, true)) {
      engine.mutable_profile()->set_failure(failure);
    }
  }

  if (options_.for_fleet) RETURN_IF_ERROR(CheckMayGoToFleet(spec));
  return CheckNamedVersions(spec);
}

absl::Status ProgramExaminer::ExamineVariants(v1::JobSpec& sweep,
                                              std::vector<v1::Remark>& warnings) {
  for (v1::Variant& variant : *sweep.mutable_variants())
    RETURN_IF_ERROR(At(VariantLabel(variant), Examine(*variant.mutable_spec(), warnings)));
  // A program may read other files under each rule, and is one version with all of them.
  for (int i = 0; i < sweep.engines_size(); ++i) {
    if (!sweep.engines(i).has_program() || sweep.engines(i).program().has_found()) continue;
    v1::Engine whole = sweep.engines(i);
    for (const v1::Variant& variant : sweep.variants())
      AddFoundFiles(variant.spec().engines(i).program().found(),
                    *whole.mutable_program()->mutable_found());
    RETURN_IF_ERROR(At(whole.name(), KeepFiles(whole)));
    for (v1::Variant& variant : *sweep.mutable_variants())
      *variant.mutable_spec()->mutable_engines(i)->mutable_program() = whole.program();
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> ProgramExaminer::ExamineEngine(const JobSetup& job,
                                                           const EngineSetup& setup,
                                                           v1::Engine& engine) {
  const v1::Program& program = setup.spec.program();
  if (!CanTracePaths() && !program.has_bundle() && !program.has_found()) {
    return BadInput(
        "{}: finding the files that it reads needs ptrace, which is not allowed here; name its "
        "folder with dir=",
        engine.name());
  }
  FileFinder finder(program, cache_, holds_);
  absl::Status played;
  // Settings that tasks change start from the defaults that the program announces, so it is then
  // built here too.
  if (!options_.for_fleet || program.bundle().build().empty() || !job.workload.trials().empty()) {
    // A build or a probe must not take the core of another command's timed game.
    CoreTurn turn;
    if (!turn.Take({.threads = job.threads()}, player_context_.stop,
                   [&](bool /*for_others*/) { options_.notify(std::string(kWaitingForCores)); })) {
      return absl::CancelledError();
    }
    const std::jthread notice([&, name = engine.name()](const std::stop_token& done) {
      if (!Pause(done, kQuietTime)) return;
      options_.notify(
          fmt::format("{} {}", program.bundle().build().empty() ? "examining" : "building", name));
    });
    played = At(engine.name(), cache_.Prepare(program, holds_, player_context_.stop));
    const absl::StatusOr<v1::Profile> profile =
        played.ok()
            ? ExamineProgram(job, setup, program.has_found() ? nullptr : &finder, player_context_)
            : played;
    if (profile.ok()) *engine.mutable_profile() = *profile;
    played = profile.status();
  }
  if (absl::IsCancelled(played)) return played;
  if (!program.has_found()) {
    RETURN_IF_ERROR(NamedAfter(setup, finder.refusal()));
    RETURN_IF_ERROR(NamedAfter(setup, finder.TakeMentioned(setup.spec)));
    *engine.mutable_program()->mutable_found() = finder.Found();
  }
  return PrintableLines(MessageOf(played));
}

absl::Status ProgramExaminer::KeepFiles(v1::Engine& engine) {
  v1::Program& program = *engine.mutable_program();
  const auto keep = [&](const std::string& hash, const ChunkSource& source) -> absl::Status {
    ASSIGN_OR_RETURN(std::filesystem::path path, cache_.Keep(hash, source, holds_));
    sources_.SetPath(hash, std::move(path));
    return absl::OkStatus();
  };
  for (const v1::PinnedFile* file : PinnedFiles(program)) {
    RETURN_IF_ERROR(keep(file->sha256(),
                         [&](const ChunkSink& sink) { return ReadChunks(file->path(), sink); }));
  }
  const std::string unused = ListUnusedFiles(engine);
  if (unused.empty() || !program.found().unused_sha256().empty()) return absl::OkStatus();
  program.mutable_found()->set_unused_sha256(Sha256(unused));
  return keep(Sha256(unused), [&](const ChunkSink& sink) { return sink(unused); });
}

}  // namespace leitai
