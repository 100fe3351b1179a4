// The Gomocup protocol.
#include <algorithm>

#include <absl/strings/ascii.h>

#include "base/encoding.h"
#include "base/text.h"
#include "engine/gomoku/position.h"
#include "worker/players/protocol.h"

namespace leitai {
namespace {

constexpr int64_t kUnlimitedTime = 2147483647;
// Wine stops at 4 GiB, and others read the number into 32 signed bits.
constexpr uint64_t kDefaultMemory = 350 * kMebibyte;
// How long to wait before a command that may have been dropped is sent again.
constexpr Duration kFirstRetry = 20ms;

// "83K" and "1.2M" are cut short, but are all that there is.
std::optional<int64_t> ReadScaled(std::string_view word) {
  if (word.ends_with("ms")) word.remove_suffix(2);
  double scale = 1;
  if (const size_t power =
          word.empty() ? 0 : std::string_view(" kmgt").find(absl::ascii_tolower(word.back()));
      power != 0 && power != std::string_view::npos) {
    for (size_t i = 0; i < power; ++i) scale *= 1000;
    word.remove_suffix(1);
  }
  const std::optional<double> number = ToDouble(word);
  if (!number || std::abs(*number * scale) > 1e18) return std::nullopt;
  return static_cast<int64_t>(*number * scale);
}

// "233", or "+M3" for a win in three plies.
void ReadEvaluation(std::string_view word, Figures& figures) {
  const size_t mate = word.find_first_of("mM");
  if (mate > 1) return ReportScore(ToInt(word), figures);
  if (const std::optional<int64_t> plies = ToInt(word.substr(mate + 1)); plies > 0) {
    ReportMate(word.starts_with('-') ? -*plies : *plies, figures);
  }
}

// Engines word their reports in many ways, all of them names followed by values.
void ReadSearchReport(std::string_view text, Figures& figures) {
  constexpr std::string_view kSeparators = " \t|=:,";
  std::optional<int64_t> time;
  for (std::string name; !(name = Lower(TakeWord(text, kSeparators))).empty();) {
    std::string_view ahead = text;
    const std::string_view value = TakeWord(ahead, kSeparators);
    if (name == "depth") ReportDepth(ToInt(value.substr(0, value.find('-'))), figures);
    if (name == "eval" || name == "ev" || name == "score") ReadEvaluation(value, figures);
    if (name == "node" || name == "nodes" || name == "n") ReportNodes(ReadScaled(value), figures);
    if (name == "time" || name == "tm") time = ReadScaled(value);
  }
  ReportTime(time, figures);
}

// Digits and a comma are meant as a move, even if they make none.
bool LooksLikePoint(std::string_view text) {
  return text.find(',') != std::string_view::npos && std::ranges::all_of(text, [](char c) {
           return absl::ascii_isdigit(c) || c == ',' || c == '-' || c == ' ';
         });
}

class Gomocup final : public Protocol {
 public:
  using Protocol::Protocol;

  absl::Status Greet(Duration patience) override {
    SayRule();
    Say(fmt::format("START {}", job().game->rules().Get("size")));
    // It may get no answer. If it does, that comes before the next OK.
    RETURN_IF_ERROR(AwaitOk(patience));
    Say("ABOUT");
    return absl::OkStatus();
  }

  absl::Status Configure() override {
    const v1::Program& program = engine().program();
    SayRule();
    Info("max_memory", program.memory_bytes() > 0 ? program.memory_bytes() : kDefaultMemory);
    Info("thread_num", std::max(program.threads(), 1U));
    std::vector<std::string> names;
    for (const auto& [name, value] : GivenOptions()) {
      Info(name, value);
      names.push_back(name);
    }
    if (!names.empty()) {
      identity_.warnings.push_back(fmt::format(
          "is sent {}, but Gomocup lists no options, so they are unverified", Join(names, ", ")));
    }
    RETURN_IF_ERROR(may_reset() ? TryRestart() : AwaitSetUp());
    return rule_refusal_.ok() ? complaint() : rule_refusal_;
  }

  absl::Status NewGame(const Position& /*opening*/, const Limits& limits) override {
    if (std::exchange(used_, true)) {
      if (!can_restart_) return absl::UnimplementedError("cannot RESTART");
      RETURN_IF_ERROR(Synchronize());
      // Rapfi's hash survives RESTART. Engines that do not know the command say so and go on.
      if (chatty_) Say("YXHASHCLEAR");
      RETURN_IF_ERROR(Restart());
    }
    started_ = false;
    // Under a depth or node limit, the time is one that only a hung engine would reach.
    const Duration turn = limits.move_time.value_or(limits.clock ? limits.clock->control().base
                                                                 : job().move_timeout * 2);
    Info("timeout_turn", Millis(turn));
    Info("timeout_match", limits.clock ? Millis(limits.clock->control().base) : 0);
    if (!limits.clock) Info("time_left", kUnlimitedTime);
    if (limits.depth) Info("max_depth", *limits.depth);
    if (limits.nodes) Info("max_node", *limits.nodes);
    return absl::OkStatus();
  }

  // An engine that reads in one thread and thinks in another, as Rapfi does, can drop what arrives
  // just after its move. ABOUT does no harm if it is dropped, and its answer shows that the engine
  // listens again. Engines that never print a MESSAGE are spared the round trip.
  absl::Status Synchronize() override {
    if (!chatty_ || !answers_about_) return absl::OkStatus();
    return Insist("ABOUT", [&](Duration patience) {
      return talk().Await("its name", patience,
                          [](std::string_view line) { return IsAbout(line); });
    });
  }

  void Go(const Turn& turn) override {
    if (turn.limits.clock)
      Info("time_left", std::max<int64_t>(Millis(turn.limits.clock->remaining()), 1));
    const std::vector<Move>& moves = turn.position.moves();
    if (std::exchange(started_, true)) {
      Say(fmt::format("TURN {},{}", gomoku::XOf(moves.back()), gomoku::YOf(moves.back())));
    } else if (moves.empty()) {
      Say("BEGIN");
    } else {
      Say("BOARD");
      for (size_t i = 0; i < moves.size(); ++i) {
        Say(fmt::format("{},{},{}", gomoku::XOf(moves[i]), gomoku::YOf(moves[i]),
                        (moves.size() - i) % 2 == 0 ? 1 : 2));
      }
      Say("DONE");
    }
  }

  std::optional<Answer> Hear(std::string_view line, const Position& /*position*/,
                             Reply& reply) override {
    if (LooksLikePoint(line)) return Answer{Answer::Kind::kMove, std::string(line)};
    const std::string word = Upper(TakeWord(line));
    if (word == "MESSAGE" || word == "DEBUG") {
      chatty_ = true;
      ReadSearchReport(line, reply.figures);
    } else if (word == "SUGGEST") {
      Say(fmt::format("PLAY {}", Printable(Trim(line), 20)));
    }
    return std::nullopt;
  }

  absl::StatusOr<Move> ReadMove(const Position& position, std::string_view text) const override {
    const size_t comma = text.find(',');
    const std::optional<int64_t> x = ToInt(Trim(text.substr(0, comma)));
    const std::optional<int64_t> y = ToInt(Trim(text.substr(comma + 1)));
    if (!x || !y) return BadInput("{} is not a point", Quoted(text));
    const auto bounded = [](int64_t value) {
      return static_cast<int>(std::clamp<int64_t>(value, -1, 99));
    };
    return gomoku::Position::Of(position).MoveAt({bounded(*x), bounded(*y)}, text);
  }

  void Quit() override { Say("END"); }

 private:
  void Say(std::string_view line) { talk().Say(line, "\r\n"); }

  template <typename Value>
  void Info(std::string_view key, const Value& value) {
    Say(fmt::format("INFO {} {}", key, value));
  }

  int rule() const { return job().game->rules().Get("rule"); }
  void SayRule() { Info("rule", gomoku::kRuleNumbers[rule()]); }

  static bool IsAbout(std::string_view line) { return Lower(line.substr(0, 5)) == "name="; }

  // Takes a line that comes outside a search. Returns whether it is an OK.
  bool HearBetweenTurns(std::string_view line, std::string& refusal) {
    if (IsAbout(line)) {
      answers_about_ = true;
      line.remove_prefix(5);
      identity_.name = Printable(TakeWord(line, "\","), 100);
      chatty_ = chatty_ || EqualsIgnoreCase(identity_.name, "rapfi");
      return false;
    }
    std::string_view rest = line;
    const std::string word = Upper(TakeWord(rest));
    if (word == "MESSAGE" && !used_) Note(rest);
    if (!used_) HearComplaint(line);
    // Such an engine goes on to play freestyle.
    if (word == "ERROR" && rule() != 0 && Lower(rest).find("rule") != std::string::npos)
      rule_refusal_ = BadInput("does not know the rule {}: it said {}", gomoku::kRuleNames[rule()],
                               Quoted(line));
    if (word == "ERROR" || word == "UNKNOWN") refusal = Quoted(line);
    chatty_ = chatty_ || word == "MESSAGE";
    return word == "OK";
  }

  // The reply shows that the engine has read its settings, and tells whether it can be reset.
  absl::Status TryRestart() {
    const absl::Status restarted = Restart();
    identity_.resets = can_restart_ = restarted.ok();
    identity_.acknowledges = answers_about_ || !absl::IsDeadlineExceeded(restarted);
    const bool alive = absl::IsInvalidArgument(restarted) || absl::IsDeadlineExceeded(restarted);
    return alive ? absl::OkStatus() : restarted;
  }

  // An engine without RESTART answers ABOUT, or says that it does not know one or the other. With
  // the greeting's ABOUT, its second answer is then to a command that followed its settings.
  absl::Status AwaitSetUp() {
    identity_.resets = false;
    if (dialect().has_acknowledges() && !dialect().acknowledges()) return absl::OkStatus();
    for (const char* command : {"ABOUT", "RESTART", "RESTART"}) Say(command);
    int answers = 0;
    return talk().Await("its name", job().startup_timeout, [&](std::string_view line) {
      std::string refusal;
      HearBetweenTurns(line, refusal);
      return (IsAbout(line) || !refusal.empty()) && ++answers == 2;
    });
  }

  // An ERROR may be about an earlier line, so it counts only if no OK follows it soon.
  absl::Status AwaitOk(Duration patience) {
    std::string refusal;
    const auto hear = [&](std::string_view line) { return HearBetweenTurns(line, refusal); };
    bool ok = false;
    absl::Status status = talk().Await("'OK'", patience, [&](std::string_view line) {
      return (ok = hear(line)) || !refusal.empty();
    });
    if (status.ok() && !ok) status = talk().Await("'OK'", std::min<Duration>(patience, 1s), hear);
    if (status.ok() || refusal.empty() || absl::IsCancelled(status)) return status;
    return BadInput("said {} and not 'OK'", refusal);
  }

  absl::Status Restart() {
    if (can_restart_)
      return Insist("RESTART", [&](Duration patience) { return AwaitOk(patience); });
    Say("RESTART");
    return AwaitOk(job().startup_timeout);
  }

  // Sends a command again and again, at growing intervals, until `await` has its answer.
  absl::Status Insist(std::string_view command,
                      const std::function<absl::Status(Duration)>& await) {
    const TimePoint deadline = Now() + job().startup_timeout;
    for (Duration patience = kFirstRetry;; patience *= 4) {
      Say(command);
      absl::Status status = await(std::min(patience, job().startup_timeout));
      if (!(absl::IsDeadlineExceeded(status) || absl::IsInvalidArgument(status)) ||
          Now() >= deadline) {
        return status;
      }
    }
  }

  absl::Status rule_refusal_;
  bool can_restart_ = false;
  bool answers_about_ = false;
  bool chatty_ = false;
  // Whether it has begun any game, and whether it has the stones of this one.
  bool used_ = false;
  bool started_ = false;
};

}  // namespace

ProtocolType GomocupProtocol() {
  return {.name = "gomocup",
          .game = "gomoku",
          .make = [](const ProtocolContext& context) { return std::make_unique<Gomocup>(context); },
          .dialects = {v1::Dialect()},
          // Quiet, and within the smallest board.
          .probes = {{.moves = "e5 d4 e3"}}};
}

}  // namespace leitai
