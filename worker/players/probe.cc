#include "worker/players/probe.h"

#include <algorithm>

#include "base/text.h"

namespace leitai {
namespace {

// Most engines answer at once, and a wrong guess is often met with silence. So every guess first
// gets this long, and only those that were silent get the whole of the job's patience.
constexpr Duration kQuickPatience = 1s;
// A silent protocol's second chance lasts this many times as long as a later one needed.
constexpr int kSecondChanceFactor = 5;
constexpr Duration kLimitPatience = 5s;

// Whether trying something else could help.
bool IsMisunderstanding(const absl::Status& status) {
  return IsProgramsFault(status) || absl::IsDataLoss(status);
}

class Prober {
 public:
  Prober(const JobSetup& job, const EngineSetup& engine, const PlayerContext& player_context)
      : job_(job), engine_(engine), player_context_(player_context) {}

  absl::StatusOr<Detection> Detect() {
    const v1::Program& program = engine_.spec.program();
    ASSIGN_OR_RETURN(const auto protocols, CandidateProtocols(job_.game->type(), program));
    std::vector<ProtocolChoice> guesses;
    std::vector<std::string> names;
    for (const ProtocolType* protocol : protocols) {
      names.push_back(protocol->name);
      for (const v1::Dialect& dialect : CandidateDialects(*protocol, program.dialect())) {
        guesses.push_back({protocol, dialect});
      }
    }
    ASSIGN_OR_RETURN(std::optional<Detection> found, TryQuickly(guesses));
    if (found) return *std::move(found);
    ASSIGN_OR_RETURN(found, TryGuesses(guesses, job_.startup_timeout));
    if (found) return *std::move(found);
    return Broken("{} {}",
                  greeted_ ? fmt::format("does not play {} in any dialect that we know: under",
                                         job_.game->type().name)
                           : fmt::format("does not speak {}: under", Join(names, " or ")),
                  failure_);
  }

  // Starts a process for one search from the protocol's ordinary position.
  absl::StatusOr<Reply> SearchOnce(const ProtocolChoice& choice, const Limits& limits,
                                   Duration allowance) {
    RETURN_IF_ERROR(StartAfresh(choice));
    return Search(choice, choice.protocol->probes.back(), limits, allowance);
  }

 private:
  absl::Status StartAfresh(const ProtocolChoice& choice) {
    ASSIGN_OR_RETURN(session_, Session::Start(job_, engine_, choice, player_context_));
    RETURN_IF_ERROR(session_->Greet(job_.startup_timeout));
    return session_->Configure();
  }

  // An earlier protocol may be silent only because the disk is cold or the machine busy. It gets a
  // second chance before a later one's success or error stands, so that all workers agree.
  absl::StatusOr<std::optional<Detection>> TryQuickly(std::vector<ProtocolChoice>& guesses) {
    const Duration quick = std::min(kQuickPatience, job_.startup_timeout);
    auto verdict = TryGuesses(guesses, quick);
    if (verdict.ok() && !verdict->has_value()) return verdict;
    std::erase_if(guesses,
                  [&](const ProtocolChoice& guess) { return guess.protocol == last_tried_; });
    const Duration needed = Now() - last_start_;
    ASSIGN_OR_RETURN(
        std::optional<Detection> earlier,
        TryGuesses(guesses, std::clamp(kSecondChanceFactor * needed, quick, job_.startup_timeout)));
    if (earlier) return earlier;
    return verdict;
  }

  // Leaves in `guesses` those that met with silence.
  absl::StatusOr<std::optional<Detection>> TryGuesses(std::vector<ProtocolChoice>& guesses,
                                                      Duration patience) {
    const ProtocolType* unspoken = nullptr;
    absl::Status status;
    for (const ProtocolChoice& guess : std::exchange(guesses, {})) {
      // The dialect makes no difference to a greeting.
      if (guess.protocol != unspoken) {
        last_tried_ = guess.protocol;
        last_start_ = Now();
        ASSIGN_OR_RETURN(session_, Session::Start(job_, engine_, guess, player_context_));
        status = session_->Greet(patience);
        const bool greeted = status.ok();
        if (greeted) status = Prove(guess, patience);
        if (status.ok()) {
          const Identity& identity = session_->identity();
          Detection found{{guess.protocol, guess.dialect, identity.resets}, identity};
          if (identity.acknowledges) found.choice.dialect.set_acknowledges(*identity.acknowledges);
          return found;
        }
        if (!IsMisunderstanding(status)) return status;
        if (!greeted) unspoken = guess.protocol;
        NoteFailure(guess, greeted, status);
        session_->MarkUnsound();
      }
      if (absl::IsDeadlineExceeded(status)) guesses.push_back(guess);
    }
    // An engine that speaks one protocol was not slow to greet in another.
    if (greeted_)
      std::erase_if(guesses,
                    [&](const ProtocolChoice& guess) { return guess.protocol != failed_; });
    return std::nullopt;
  }

  // The likeliest guess that got furthest tells the user most.
  void NoteFailure(const ProtocolChoice& guess, bool greeted, const absl::Status& status) {
    if (failed_ != nullptr && greeted <= greeted_) {
      const bool is_retried = guess.protocol == failed_ && !greeted && !greeted_;
      if (!is_retried) return;
    }
    failure_ = fmt::format("{} it {}", guess.protocol->name,
                           MessageOf(WithEvidence(status, session_->evidence())));
    failed_ = guess.protocol;
    greeted_ = greeted;
  }

  absl::Status Prove(const ProtocolChoice& choice, Duration patience) {
    RETURN_IF_ERROR(session_->Configure());
    // Two limits, so that it need keep only one. A UCCI engine without `isready` may know no depth.
    Limits limits{.depth = 2, .move_time = 100ms};
    if (session_->identity().acknowledges == false) limits.depth.reset();
    for (const Opening& probe : choice.protocol->probes) {
      if (!probe.fen.empty() && !session_->identity().takes_fen) continue;
      ASSIGN_OR_RETURN(const Reply reply, Search(choice, probe, limits, 100ms + patience));
      if (reply.move) continue;
      return {reply.loss == kTimeForfeit ? absl::StatusCode::kDeadlineExceeded
                                         : absl::StatusCode::kDataLoss,
              reply.detail.empty() ? "resigned" : reply.detail};
    }
    for (const RuleTrap& trap : job_.game->RuleTraps()) {
      if (session_->sound()) RETURN_IF_ERROR(CheckAvoids(trap, choice, limits));
    }
    return absl::OkStatus();
  }

  // An engine that moves at random may fall into a trap once or twice.
  absl::Status CheckAvoids(const RuleTrap& trap, const ProtocolChoice& choice,
                           const Limits& limits) {
    constexpr int kTellingFalls = 3;
    const Game& game = *job_.game;
    int falls = 0;
    for (int left = game.type().symmetries; falls + left >= kTellingFalls && session_->sound();) {
      Opening before = game.Transform(trap.line, --left);
      ASSIGN_OR_RETURN(const std::unique_ptr<Position> after, game.Open(before));
      before.moves.resize(before.moves.rfind(' '));
      ASSIGN_OR_RETURN(const Reply reply, Search(choice, before, limits, job_.startup_timeout));
      if (reply.move == after->moves().back() && ++falls == kTellingFalls)
        return Broken("does not know the rules of this job ({}): it {}", game.Title(),
                      trap.mistake);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Reply> Search(const ProtocolChoice& choice, const Opening& opening,
                               const Limits& limits, Duration allowance) {
    ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, job_.game->Open(opening));
    absl::Status begun = session_->NewGame(*position, limits);
    if (absl::IsUnimplemented(begun)) {
      RETURN_IF_ERROR(StartAfresh(choice));
      begun = session_->NewGame(*position, limits);
    }
    RETURN_IF_ERROR(begun);
    return session_->Ask({.position = *position, .limits = limits, .allowance = allowance});
  }

  const JobSetup& job_;
  const EngineSetup& engine_;
  const PlayerContext& player_context_;
  std::unique_ptr<Session> session_;
  const ProtocolType* last_tried_ = nullptr;
  TimePoint last_start_;
  std::string failure_;
  const ProtocolType* failed_ = nullptr;
  bool greeted_ = false;
};

std::string DoubtOf(const Limits& limits, const Reply& reply, Duration margin) {
  const Figures& figures = reply.figures;
  if (limits.depth && !figures.depth) return "reports no depth, so it may ignore its depth limit";
  if (limits.depth && *figures.depth > *limits.depth + 1) {
    return fmt::format("searched to depth {} when its limit was {}", *figures.depth, *limits.depth);
  }
  if (limits.nodes && !figures.nodes) return "reports no nodes, so it may ignore its node limit";
  if (limits.nodes && *figures.nodes > *limits.nodes + *limits.nodes / 4) {
    return fmt::format("searched {} nodes when its limit was {}", *figures.nodes, *limits.nodes);
  }
  if (limits.move_time && reply.time > *limits.move_time + margin) {
    return fmt::format("overran a move time of {} by more than the margin, and will lose on time",
                       DurationText(*limits.move_time));
  }
  return "";
}

// Each limit by itself. Depths and nodes are large enough that an engine's least search is within
// them, if the real ones are.
std::vector<std::pair<std::string, Limits>> SmallLimits(const Limits& limits) {
  std::vector<std::pair<std::string, Limits>> small;
  if (limits.depth) small.emplace_back("depth", Limits{.depth = std::min(*limits.depth, 3)});
  if (limits.nodes)
    small.emplace_back("nodes", Limits{.nodes = std::min<int64_t>(*limits.nodes, 20'000)});
  if (limits.move_time) {
    small.emplace_back("move time",
                       Limits{.move_time = std::min<Duration>(*limits.move_time, 100ms)});
  }
  if (limits.clock) small.emplace_back("clock", Limits{.clock = Clock({.base = 1s})});
  return small;
}

// `small`, beside each other limit that the engine has, made too large to end the search.
Limits AmongOthers(Limits small, const Limits& all) {
  constexpr int kFarDepth = 40;
  constexpr int64_t kFarNodes = 2'000'000'000;
  constexpr Duration kFarTime = std::chrono::minutes(30);
  if (all.depth && !small.depth) small.depth = kFarDepth;
  if (all.nodes && !small.nodes) small.nodes = kFarNodes;
  if (all.move_time && !small.move_time) small.move_time = kFarTime;
  if (all.clock && !small.clock) small.clock = Clock({.base = kFarTime});
  return small;
}

// Searches under `sent`, and judges by `limits`, which is one of those.
absl::StatusOr<LimitTrial> TryLimit(Prober prober, const JobSetup& job,
                                    const ProtocolChoice& choice, const std::string& kind,
                                    const Limits& limits, const Limits& sent) {
  ASSIGN_OR_RETURN(const Reply reply,
                   prober.SearchOnce(choice, sent, std::min(kLimitPatience, job.startup_timeout)));
  LimitTrial trial{.kind = kind, .reply = reply};
  // Some engines look at their count only now and then. Far beyond that, it was ended by
  // something else.
  trial.stops = reply.move && !(limits.nodes && reply.figures.nodes > 10 * *limits.nodes + 50'000);
  const bool ran_on = reply.move || reply.loss == kHang || reply.loss == kTimeForfeit;
  trial.doubt = trial.stops ? DoubtOf(limits, reply, job.margin)
                            : fmt::format("does not keep to a limit by {}: it {}", kind,
                                          ran_on ? "searched on and on" : reply.detail);
  return trial;
}

// Whether a search ended well before `dropped`, one of the kinds in `all`, could have mattered.
bool EndsWellWithin(const Reply& reply, const Limits& dropped, const Limits& all) {
  if (!reply.move) return false;
  if (dropped.depth) return reply.figures.depth && *reply.figures.depth < *all.depth / 2;
  if (dropped.nodes) return reply.figures.nodes && *reply.figures.nodes < *all.nodes / 4;
  if (dropped.move_time) return reply.time < *all.move_time / 4;
  return reply.time < all.clock->control().base / 20 + all.clock->control().increment;
}

// UCCI's `go` takes one limit, and an engine may keep only the first that it reads. Others ignore
// their clock beside a depth.
absl::Status CheckLimitsTogether(const JobSetup& job, const EngineSetup& engine,
                                 const PlayerContext& player_context,
                                 const std::vector<LimitTrial>& alone, Detection& found) {
  const auto small = SmallLimits(engine.limits);
  for (size_t i = 0; i < small.size() && small.size() > 1; ++i) {
    if (!alone[i].stops) continue;
    const std::string& kind = small[i].first;
    const Limits& limits = small[i].second;
    const auto try_among = [&](const Limits& sent) {
      return TryLimit({job, engine, player_context}, job, found.choice, kind, limits, sent);
    };
    ASSIGN_OR_RETURN(const LimitTrial trial, try_among(AmongOthers(limits, engine.limits)));
    const bool goes_deeper = limits.depth && alone[i].doubt.empty() && !trial.doubt.empty();
    if (trial.stops && !goes_deeper) continue;
    const std::string fault =
        fmt::format("keeps a limit by {} alone, but not beside its others", kind);
    ASSIGN_OR_RETURN(const LimitTrial real, try_among(engine.limits));
    if (!EndsWellWithin(real.reply, limits, engine.limits))
      return Broken("{}; give it only one", fault);
    found.identity.warnings.push_back(fault + ", which ended a trial search well within it");
  }
  return absl::OkStatus();
}

// Given a second on its clock in milliseconds, an engine that reads seconds thinks on and on.
absl::Status DetectTimeUnit(const JobSetup& job, const EngineSetup& engine,
                            const PlayerContext& player_context, Detection& found) {
  if (found.choice.dialect.time_unit().empty() || !engine.limits.timed() ||
      !engine.spec.program().dialect().time_unit().empty()) {
    return absl::OkStatus();
  }
  const Limits limits{.clock = Clock({.base = 1s, .period_moves = 10})};
  // One late move may be the machine's doing, and a wrong verdict would cost the engine its time.
  for (int tries = 0; tries < 2; ++tries) {
    ASSIGN_OR_RETURN(const Reply reply,
                     Prober(job, engine, player_context).SearchOnce(found.choice, limits, 2s));
    if (reply.loss != kTimeForfeit) return absl::OkStatus();
  }
  found.choice.dialect.set_time_unit("s");
  found.identity.warnings.emplace_back(
      "counts time in whole seconds, so its clock is rounded down");
  return absl::OkStatus();
}

}  // namespace

std::string Introduction(std::string_view name, const ProtocolChoice& choice) {
  const v1::Dialect& dialect = choice.dialect;
  std::string text =
      fmt::format("{}, proto={}", name.empty() ? "no name" : name, choice.protocol->name);
  if (!dialect.ranks().empty())
    text += fmt::format(",ranks={},letters={}", dialect.ranks(), dialect.letters());
  if (!dialect.time_unit().empty()) text += ",time_unit=" + dialect.time_unit();
  return text;
}

absl::StatusOr<Detection> DetectProtocol(const JobSetup& job, const EngineSetup& engine,
                                         const PlayerContext& player_context) {
  absl::StatusOr<Detection> found = Prober(job, engine, player_context).Detect();
  RETURN_IF_ERROR(NamedAfter(
      engine, found.ok() ? DetectTimeUnit(job, engine, player_context, *found) : found.status()));
  return found;
}

absl::StatusOr<std::vector<LimitTrial>> TryLimits(const JobSetup& job, const EngineSetup& engine,
                                                  const ProtocolChoice& choice,
                                                  const PlayerContext& player_context) {
  std::vector<LimitTrial> trials;
  for (const auto& [kind, limits] : SmallLimits(engine.limits)) {
    absl::StatusOr<LimitTrial> trial =
        TryLimit({job, engine, player_context}, job, choice, kind, limits, limits);
    RETURN_IF_ERROR(NamedAfter(engine, trial.status()));
    trials.push_back(*std::move(trial));
  }
  return trials;
}

absl::StatusOr<Detection> ProbeProgram(const JobSetup& job, const EngineSetup& engine,
                                       const PlayerContext& player_context) {
  ASSIGN_OR_RETURN(Detection found, DetectProtocol(job, engine, player_context));
  ASSIGN_OR_RETURN(const std::vector<LimitTrial> trials,
                   TryLimits(job, engine, found.choice, player_context));
  if (!trials.empty() && std::ranges::none_of(trials, &LimitTrial::stops)) {
    return Broken("{} {}; give it another kind of limit", engine.spec.name(), trials.front().doubt);
  }
  RETURN_IF_ERROR(
      NamedAfter(engine, CheckLimitsTogether(job, engine, player_context, trials, found)));
  for (const LimitTrial& trial : trials) {
    if (!trial.doubt.empty()) found.identity.warnings.push_back(trial.doubt);
    if (trial.reply.figures.score) found.gives_scores = true;
  }
  return found;
}

}  // namespace leitai
