#include "worker/players/examination.h"

#include <algorithm>

#include "base/encoding.h"
#include "worker/players/behaviour.h"
#include "worker/players/probe.h"

namespace leitai {
namespace {

// A probe that waited longer than this for its files shows nothing of the engine's timing.
constexpr Duration kHarmlessWait = 50ms;
// A first start may be a cold one, and an engine may be repeatable only most of the time.
constexpr int kComparisons = 3;

struct FirstLook {
  Detection detection;
  v1::Profile behaviour;
};

absl::StatusOr<FirstLook> Probe(const JobSetup& job, const EngineSetup& engine,
                                const PlayerContext& player_context) {
  EngineSetup probed = engine;
  if (job.workload.depth() > 0) probed.limits.depth = job.workload.depth();
  ASSIGN_OR_RETURN(Detection detection, ProbeProgram(job, probed, player_context));
  ASSIGN_OR_RETURN(v1::Profile behaviour, Observe(job, engine, detection.choice, player_context,
                                                  Observation::kReferenceAndStart));
  return FirstLook{std::move(detection), std::move(behaviour)};
}

absl::StatusOr<FirstLook> ProbeAndFind(const JobSetup& job, const EngineSetup& engine,
                                       FileFinder& finder, const PlayerContext& finding) {
  // Large files take time, which the next round is spared.
  for (int round = 0;; ++round) {
    const Duration before = finder.time_taken();
    absl::StatusOr<FirstLook> look = Probe(job, engine, finding);
    RETURN_IF_ERROR(NamedAfter(engine, finder.refusal()));
    const bool is_clean =
        look.ok() && look->detection.identity.warnings.empty() && !look->behaviour.search().empty();
    const Duration waited = finder.time_taken() - before;
    if (waited < (is_clean ? 10 : 1) * kHarmlessWait || round == 2 ||
        absl::IsCancelled(look.status()))
      return look;
  }
}

// The most that all the runs have in common with the first of them.
v1::Steadiness SteadinessOf(const std::vector<v1::Profile>& runs) {
  v1::Profile expected = runs.front();
  for (const v1::Steadiness steadiness : {v1::STEADINESS_ALL, v1::STEADINESS_WORDS}) {
    expected.set_steadiness(steadiness);
    const auto agrees = [&](const v1::Profile& run) {
      return StartDifference(expected, run).empty();
    };
    if (std::ranges::all_of(runs, agrees)) return steadiness;
  }
  return v1::STEADINESS_UNSPECIFIED;
}

v1::Profile ProfileOf(const Detection& detection, const std::vector<v1::Profile>& runs) {
  v1::Profile profile = runs.front();
  profile.set_protocol(detection.choice.protocol->name);
  *profile.mutable_dialect() = detection.choice.dialect;
  profile.set_steadiness(SteadinessOf(runs));
  if (std::ranges::count(runs, profile.search(), &v1::Profile::search) != std::ssize(runs))
    profile.clear_search();
  profile.set_gives_scores(profile.gives_scores() || detection.gives_scores);
  for (const std::string& warning : detection.identity.warnings)
    profile.add_warnings(Printable(warning));
  return profile;
}

}  // namespace

absl::StatusOr<v1::Profile> ExamineProgram(const JobSetup& job, EngineSetup engine,
                                           FileFinder* finder,
                                           const PlayerContext& player_context) {
  PlayerContext finding = player_context;
  if (finder != nullptr) finding.installer = finder;
  ASSIGN_OR_RETURN(const FirstLook look, finder != nullptr
                                             ? ProbeAndFind(job, engine, *finder, finding)
                                             : Probe(job, engine, player_context));
  if (finder != nullptr) {
    RETURN_IF_ERROR(NamedAfter(engine, finder->TakeMentioned(engine.spec)));
    *engine.spec.mutable_program()->mutable_found() = finder->Found();
  }
  const auto observe = [&](const PlayerContext& where) {
    return Observe(job, engine, look.detection.choice, where, Observation::kReference);
  };
  std::vector<v1::Profile> runs(1);
  ASSIGN_OR_RETURN(runs[0], observe(player_context));
  const std::string search = runs[0].search();
  const bool agree = search == look.behaviour.search();
  // Moves alone may agree by chance, where counts of nodes do not.
  if (!search.empty() && (!agree || search.find("nodes") == std::string::npos)) {
    ASSIGN_OR_RETURN(runs.emplace_back(), observe(player_context));
  }
  if (agree || search.empty() || runs.back().search() != search) {
    runs.push_back(look.behaviour);
  } else if (finder != nullptr && !look.behaviour.search().empty()) {
    ASSIGN_OR_RETURN(const v1::Profile at_home, observe(finding));
    const std::string difference = SearchDifference(at_home, runs[0]);
    if (at_home.search() == look.behaviour.search() && !difference.empty()) {
      return Broken(
          "{} plays differently with only the files that it opens, where it {}; name its "
          "folder with dir=",
          engine.spec.name(), difference);
    }
  }
  v1::Profile profile = ProfileOf(look.detection, runs);
  profile.set_build_sha256(look.behaviour.build_sha256());
  // Threads race, though seldom in so short a search.
  if (ThreadsOf(engine.spec) > 1) profile.clear_search();
  return profile;
}

absl::StatusOr<ProtocolChoice> ChoiceOf(const JobSetup& job, const EngineSetup& engine) {
  v1::Program known;
  known.set_protocol(engine.spec.profile().protocol());
  *known.mutable_dialect() = engine.spec.profile().dialect();
  ASSIGN_OR_RETURN(const auto protocols, CandidateProtocols(job.game->type(), known));
  return ProtocolChoice{protocols.front(), known.dialect(), engine.spec.profile().resets()};
}

absl::Status CheckCopy(const JobSetup& job, const EngineSetup& engine,
                       const PlayerContext& player_context) {
  ASSIGN_OR_RETURN(const ProtocolChoice choice, ChoiceOf(job, engine));
  const v1::Profile& expected = engine.spec.profile();
  std::string cause;
  for (int tries = 0; tries < kComparisons; ++tries) {
    const absl::StatusOr<v1::Profile> seen =
        Observe(job, engine, choice, player_context,
                expected.search().empty() ? Observation::kReference : Observation::kComparison);
    if (absl::IsCancelled(seen.status()) || absl::IsFailedPrecondition(seen.status()))
      return seen.status();
    cause = MessageOf(seen.status());
    if (!seen.ok()) continue;
    std::string difference = StartDifference(expected, *seen);
    if (difference.empty()) difference = SearchDifference(expected, *seen);
    if (difference.empty()) return absl::OkStatus();
    cause = fmt::format("{} does not behave here as it did when it was examined: it {}",
                        engine.spec.name(), difference);
  }
  return absl::FailedPreconditionError(cause);
}

}  // namespace leitai
