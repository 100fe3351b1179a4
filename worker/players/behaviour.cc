#include "worker/players/behaviour.h"

#include <algorithm>
#include <map>

#include <absl/strings/ascii.h>

#include "base/encoding.h"
#include "base/text.h"

namespace leitai {
namespace {

constexpr int kShortSearches = 5;
constexpr int kShortDepth = 3;
constexpr int64_t kShortNodes = 5000;
// For an engine that does not keep the other limit.
constexpr Duration kShortMoveTime = 2s;
// A search that takes longer may be one that the time ends.
constexpr Duration kReferenceAllowance = 500ms;
// So may one that takes longer than this, if the engine does not say where it stopped.
constexpr Duration kUnreportedAllowance = 100ms;

// Words that start so tell of the machine, or of how the program was compiled for it.
constexpr std::string_view kMachineWords =
    "processor thread core cpu gpu numa memory page avx sse ssse neon simd bmi popcnt vnni compil "
    "built gcc clang host linux kernel device cuda";
constexpr std::string_view kMonths = "jan feb mar apr may jun jul aug sep oct nov dec";
constexpr std::string_view kTimeWords = "ms s us sec secs seconds milliseconds time elapsed took";

// The protocol's ordinary position, and others a move or two on.
absl::StatusOr<std::unique_ptr<Position>> ShortSearchPosition(const Game& game,
                                                              const ProtocolType& protocol, int n) {
  ASSIGN_OR_RETURN(std::unique_ptr<Position> position, game.Open(protocol.probes.back()));
  Random random(n);
  for (int ply = 0; ply < std::min(n, 2); ++ply)
    position->Play(random.Pick(position->LegalMoves()));
  return position;
}

class Observer {
 public:
  Observer(const JobSetup& job, const EngineSetup& engine, const ProtocolChoice& choice,
           const PlayerContext& player_context)
      : job_(job), engine_(engine), choice_(choice), player_context_(player_context) {
    if (engine.limits.nodes && !engine.limits.depth) {
      limits_.nodes = std::min(*engine.limits.nodes, kShortNodes);
    } else {
      limits_.depth = std::min(engine.limits.depth.value_or(kShortDepth), kShortDepth);
    }
  }

  absl::StatusOr<v1::Profile> Run(Observation purpose) {
    const bool is_reference = purpose != Observation::kComparison;
    std::string search;
    for (int n = 0; n < kShortSearches; ++n) {
      ASSIGN_OR_RETURN(const auto position, ShortSearchPosition(*job_.game, *choice_.protocol, n));
      ASSIGN_OR_RETURN(const Reply reply,
                       Search(*position, is_reference ? kReferenceAllowance
                                                      : kShortMoveTime + job_.startup_timeout));
      if (is_reference && (!reply.move || MayBeEndedByTime(reply))) {
        search.clear();
        break;
      }
      search += (n == 0 ? "" : "; ") + TextOf(*position, reply);
      if (!reply.move) break;
    }
    profile_.set_search(search);
    if (purpose == Observation::kReferenceAndStart) {
      ASSIGN_OR_RETURN(const auto start, job_.game->Start(""));
      RETURN_IF_ERROR(Search(*start, kReferenceAllowance).status());
      profile_.set_build_sha256(session_->BuildHash());
    }
    return profile_;
  }

 private:
  absl::Status Start(const Position& position) {
    const bool is_first = session_ == nullptr;
    session_.reset();
    ASSIGN_OR_RETURN(session_, Session::Start(job_, engine_, choice_, player_context_));
    absl::Status status = session_->Greet(job_.startup_timeout);
    if (status.ok()) status = session_->Configure();
    if (status.ok() && is_first) RecordStart(session_->identity());
    if (status.ok()) status = session_->NewGame(position, limits_);
    if (!status.ok()) session_->MarkUnsound();
    return IsProgramsFault(status) ? WithEvidence(status, session_->evidence()) : status;
  }

  void RecordStart(const Identity& identity) {
    profile_.set_name(identity.name);
    profile_.set_resets(identity.resets);
    profile_.set_under_wine(session_->is_under_wine());
    profile_.mutable_messages()->Assign(identity.notes.begin(), identity.notes.end());
    for (const ListedOption& option : identity.options) {
      v1::Setting& listed = *profile_.add_options();
      listed.set_name(Printable(option.name, kMaxOptionText));
      listed.set_value(Printable(session_->ForReport(option.default_value), kMaxOptionText));
    }
  }

  absl::StatusOr<Reply> Search(const Position& position, Duration allowance) {
    const bool is_reset =
        session_ && session_->sound() && session_->NewGame(position, limits_).ok();
    if (!is_reset) RETURN_IF_ERROR(Start(position));
    ASSIGN_OR_RETURN(
        Reply reply,
        session_->Ask({.position = position, .limits = limits_, .allowance = allowance}));
    if (reply.figures.score) profile_.set_gives_scores(true);
    return reply;
  }

  bool MayBeEndedByTime(const Reply& reply) const {
    const Figures& figures = reply.figures;
    // An engine that runs far past its nodes may count them only when a timer tells it to. It
    // can then stop at the same place most of the time, as Sjaak does, which would pass for always.
    if (limits_.nodes && figures.nodes) return *figures.nodes > 2 * kShortNodes;
    const bool kept_limit = limits_.depth && figures.depth && *figures.depth <= *limits_.depth + 1;
    return !kept_limit && reply.time > kUnreportedAllowance;
  }

  static std::string TextOf(const Position& position, const Reply& reply) {
    if (!reply.move) return reply.detail.empty() ? std::string(reply.loss) : reply.detail;
    std::string text = position.MoveText(*reply.move);
    if (reply.figures.score) text += fmt::format(" score {}", *reply.figures.score);
    if (reply.figures.nodes) text += fmt::format(" nodes {}", *reply.figures.nodes);
    return text;
  }

  static constexpr size_t kMaxOptionText = 100;

  const JobSetup& job_;
  const EngineSetup& engine_;
  const ProtocolChoice& choice_;
  const PlayerContext& player_context_;
  Limits limits_{.move_time = kShortMoveTime};
  std::unique_ptr<Session> session_;
  v1::Profile profile_;
};

std::string WithoutNumbers(std::string_view line) {
  std::string masked;
  for (const char c : line) {
    const bool is_number = absl::ascii_isdigit(c) || (c == '.' && masked.ends_with('#'));
    if (!is_number || !masked.ends_with('#')) masked += is_number ? '#' : c;
  }
  return masked;
}

// What should be the same on every machine and on every day; empty if nothing is.
std::string SteadyPart(std::string_view line, bool keeps_numbers) {
  const std::string masked = WithoutNumbers(line);
  std::string letters = Lower(line);
  std::ranges::replace_if(letters, [](char c) { return !absl::ascii_isalpha(c); }, ' ');
  for (const std::string_view word : Words(letters)) {
    const auto starts = [&](std::string_view known) { return word.starts_with(known); };
    if (std::ranges::any_of(Words(kMachineWords), starts)) return "";
    if (masked != line && std::ranges::count(Words(kMonths), word) > 0) return "";
    if (std::ranges::count(Words(kTimeWords), word) > 0) keeps_numbers = false;
  }
  for (const std::string_view time_or_date : {"#:#", "#-#-#"}) {
    if (masked.find(time_or_date) != std::string::npos) keeps_numbers = false;
  }
  return keeps_numbers ? std::string(line) : masked;
}

// The lines by their steady parts.
std::map<std::string, std::string> StartLines(const v1::Profile& profile,
                                              v1::Steadiness steadiness) {
  std::map<std::string, std::string> lines;
  const auto add = [&](const std::string& line, bool keeps_numbers) {
    lines.emplace(SteadyPart(line, keeps_numbers && steadiness == v1::STEADINESS_ALL), line);
  };
  // A name may hold the day on which a worker built the program.
  add("name " + profile.name(), false);
  for (const v1::Setting& option : profile.options())
    add(fmt::format("option {} default {}", option.name(), option.value()), true);
  for (const std::string& message : profile.messages()) add(message, true);
  lines.erase("");
  return lines;
}

}  // namespace

absl::StatusOr<v1::Profile> Observe(const JobSetup& job, const EngineSetup& engine,
                                    const ProtocolChoice& choice,
                                    const PlayerContext& player_context, Observation purpose) {
  absl::StatusOr<v1::Profile> profile = Observer(job, engine, choice, player_context).Run(purpose);
  RETURN_IF_ERROR(NamedAfter(engine, profile.status()));
  return profile;
}

std::string StartDifference(const v1::Profile& expected, const v1::Profile& seen) {
  if (expected.steadiness() == v1::STEADINESS_UNSPECIFIED) return "";
  const auto wanted = StartLines(expected, expected.steadiness());
  const auto said = StartLines(seen, expected.steadiness());
  const auto first_not_in = [](const auto& lines, const auto& others) {
    const auto found =
        std::ranges::find_if(lines, [&](const auto& line) { return !others.contains(line.first); });
    return found == lines.end() ? "" : "'" + found->second + "'";
  };
  const std::string extra = first_not_in(said, wanted);
  const std::string missing = first_not_in(wanted, said);
  if (extra.empty()) return missing.empty() ? "" : "does not say " + missing;
  return missing.empty() ? "also says " + extra : fmt::format("says {} and not {}", extra, missing);
}

std::string SearchDifference(const v1::Profile& expected, const v1::Profile& seen) {
  if (expected.search().empty()) return "";
  const std::vector<std::string_view> wanted = Split(expected.search(), ';');
  const std::vector<std::string_view> given = Split(seen.search(), ';');
  // A weakened engine may draw its move by lot, though seldom enough to seem repeatable. The same
  // score and count of nodes show that it made the same search.
  const auto is_same = [](std::string_view first, std::string_view second) {
    constexpr int64_t kTellingNodes = 100;
    if (TakeWord(first) == TakeWord(second)) return first == second;
    const std::vector<std::string_view> figures = Words(first);
    return first == second && figures.size() == 4 && figures[0] == "score" &&
           ToInt(figures[3]) >= kTellingNodes;
  };
  const auto [one, other] = std::ranges::mismatch(wanted, given, is_same);
  if (one == wanted.end()) return "";
  return fmt::format("gives '{}' and not '{}' in a short search",
                     other == given.end() ? "" : Trim(*other), Trim(*one));
}

}  // namespace leitai
