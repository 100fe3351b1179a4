#include "worker/play/conformance.h"

#include <algorithm>

#include "base/status.h"
#include "base/text.h"
#include "base/time.h"
#include "engine/game/engine.h"
#include "engine/game/openings.h"
#include "engine/game/settings.h"
#include "engine/game/time_control.h"
#include "engine/game/types.h"
#include "job/spec/setup.h"
#include "leitai/v1/record.pb.h"
#include "worker/play/referee.h"
#include "worker/play/stall_detector.h"
#include "worker/players/options.h"
#include "worker/players/player.h"
#include "worker/players/program_player.h"
#include "worker/players/session.h"

namespace leitai {
namespace {

using Grade = Finding::Grade;

constexpr int kPlies = 24;
// For the second try, after a game was lost on time.
constexpr Duration kExtraMargin = 5s;

class Examiner {
 public:
  Examiner(JobSetup job, const Detection& known, const PlayerContext& player_context)
      : job_(std::move(job)), known_(known), player_context_(player_context) {}

  std::vector<Finding> Examine() {
    Add("protocol", Grade::kOk, Introduction(known_.identity.name, known_.choice));
    for (const std::string& note : known_.identity.notes)
      Add("start", Grade::kOk, "it said: " + note);
    for (const std::string& warning : known_.identity.warnings)
      Add("start", Grade::kWarning, "it " + warning);
    std::vector<std::string> options;
    for (const ListedOption& option : known_.identity.options) options.push_back(option.name);
    Add("options", Grade::kOk, options.empty() ? "it lists none" : Join(options, ", "));
    if (!known_.identity.takes_fen && !job_.game->Start("").value()->start_fen().empty()) {
      Add("openings", Grade::kWarning,
          "it cannot start from a FEN, so it needs openings that are moves");
    }
    for (const auto& [check, limits] : std::vector<std::pair<std::string, Limits>>{
             {"nodes", {.nodes = 20'000}},
             {"depth", {.depth = 3}},
             {"clock", {.clock = Clock({.base = 2s, .increment = 50ms})}},
             {"move time", {.move_time = 100ms}}}) {
      TryLimit(check, limits);
    }
    CheckReports();
    if (!kept_) Add("games", Grade::kFailed, "it keeps no kind of limit, so it cannot play");
    if (kept_) CheckGames(*kept_);
    CheckQuitting();
    return findings_;
  }

 private:
  void Add(std::string check, Grade grade, std::string detail) {
    findings_.push_back({std::move(check), grade, std::move(detail)});
  }

  void TryLimit(const std::string& check, const Limits& limits) {
    job_.engines[0].limits = limits;
    const auto trials = TryLimits(job_, job_.engines[0], known_.choice, player_context_);
    if (!trials.ok()) return Add(check, Grade::kWarning, MessageOf(trials.status()));
    const LimitTrial& trial = trials->front();
    reports_.push_back(trial.reply.figures);
    Add(check, trial.doubt.empty() ? Grade::kOk : Grade::kWarning,
        trial.doubt.empty() ? "it moved in " + DurationText(trial.reply.time)
                            : "it " + trial.doubt);
    const bool overran = limits.timed() && !trial.doubt.empty();
    if (trial.stops && (!overran || !kept_)) kept_ = limits;
  }

  void CheckReports() {
    std::vector<std::string> missing;
    const auto look_for = [&](const char* name, auto member) {
      if (std::ranges::none_of(
              reports_, [&](const Figures& figures) { return (figures.*member).has_value(); })) {
        missing.emplace_back(name);
      }
    };
    look_for("depth", &Figures::depth);
    look_for("score", &Figures::score);
    look_for("nodes", &Figures::nodes);
    Add("reports", missing.empty() ? Grade::kOk : Grade::kWarning,
        missing.empty() ? "it reports depth, score and nodes"
                        : "not reported: " + Join(missing, ", "));
  }

  void CheckGames(const Limits& limits) {
    job_.engines[0].limits = limits;
    job_.adjudication.max_plies = kPlies;
    EngineSetup& random = job_.engines.emplace_back();
    random.type = *job_.game->type().FindEngine("random");
    random.settings = Settings(random.type->settings);
    absl::StatusOr<v1::GameRecord> last = PlayGames();
    // A busy machine makes a move late too, so that does not show that the engine cannot play.
    const std::string lateness = last.ok() && last->reason() == kTimeForfeit ? last->detail() : "";
    if (!lateness.empty() || absl::IsAborted(last.status())) {
      job_.margin += kExtraMargin;
      last = PlayGames();
    }
    if (!last.ok()) return Add("games", Grade::kFailed, MessageOf(last.status()));
    if (IsForfeit(last->reason())) {
      return Add("games", Grade::kFailed,
                 MessageOf(WithEvidence(Broken("{}", last->detail()),
                                        {last->exchange(), last->errors()})));
    }
    if (!lateness.empty()) {
      Add("time", Grade::kWarning,
          lateness + "; unless the machine was busy, it needs a wider --margin");
    }
    Add("games", Grade::kOk, fmt::format("it played each side for up to {} plies", kPlies));
  }

  // One with each side, in one process, so that its reset is tried too. Gives the first that is
  // forfeited, or else the last.
  absl::StatusOr<v1::GameRecord> PlayGames() {
    const auto program = MakeProgramPlayer(job_, job_.engines[0], known_.choice, player_context_);
    const auto opponent = MakeBuiltinPlayer(job_.engines.back(), player_context_);
    const Seat ours{0, program.get()};
    const Seat theirs{1, opponent.get()};
    StallDetector stall_detector;
    ASSIGN_OR_RETURN(v1::GameRecord first, PlayGame(job_, {ours, theirs}, {}, 0, stall_detector));
    if (IsForfeit(first.reason())) return first;
    return PlayGame(job_, {theirs, ours}, {}, 1, stall_detector);
  }

  void CheckQuitting() {
    const auto session = Session::Start(job_, job_.engines[0], known_.choice, player_context_);
    const bool quit =
        session.ok() && (*session)->Greet(job_.startup_timeout).ok() && (*session)->Quit();
    Add("quit", quit ? Grade::kOk : Grade::kWarning,
        quit ? "it exits when told to" : "it does not exit when told to, and is killed");
  }

  JobSetup job_;
  const Detection& known_;
  const PlayerContext& player_context_;
  // The limit for its games.
  std::optional<Limits> kept_;
  std::vector<Figures> reports_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> CheckConformance(const JobSetup& job, const Detection& known,
                                      const PlayerContext& player_context) {
  return Examiner(job, known, player_context).Examine();
}

}  // namespace leitai
