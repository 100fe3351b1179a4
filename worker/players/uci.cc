// UCI, and UCCI, which grew out of it and differs in a few words.
#include <algorithm>

#include "base/encoding.h"
#include "base/text.h"
#include "worker/players/xiangqi_dialect.h"

namespace leitai {
namespace {

constexpr size_t kMaxListedOptions = 2000;

// Reads what follows "option": "[name] NAME type TYPE [default X] [min N] [max N] [var X]...".
ListedOption ReadOptionLine(std::string_view rest) {
  std::string min;
  std::string max;
  std::string ignored;
  ListedOption option;
  std::string* field = &option.name;
  for (std::string_view word; !(word = TakeWord(rest)).empty();) {
    const bool typed = !option.type.empty();
    if (word == "name" && option.name.empty()) continue;
    if (word == "type" && !typed) {
      option.type = TakeWord(rest);
      field = &ignored;
    } else if (typed && word == "var") {
      field = &option.choices.emplace_back();
    } else if (typed && (word == "default" || word == "min" || word == "max")) {
      field = word == "min" ? &min : word == "max" ? &max : &option.default_value;
    } else {
      AppendWord(*field, word);
    }
  }
  option.min = ToInt(min);
  option.max = ToInt(max);
  return option;
}

class UciFamily : public XiangqiProtocol {
 public:
  UciFamily(const ProtocolContext& context, std::string_view greeting)
      : XiangqiProtocol(context), greeting_(greeting) {}

  absl::Status Greet(Duration patience) final {
    talk().Say(greeting_);
    identity_.takes_fen = true;
    const std::string done = greeting_ + "ok";
    return talk().Await(Quoted(done), patience, [&](std::string_view line) {
      const std::string_view word = TakeWord(line);
      if (word == "option" && identity_.options.size() < kMaxListedOptions) {
        identity_.options.push_back(ReadOptionLine(line));
      } else if (word == "id" && TakeWord(line) == "name") {
        identity_.name = Printable(Trim(line), 100);
      } else if (word == "info" && TakeWord(line) == "string") {
        Note(line);
      }
      return word == done;
    });
  }

  absl::Status Configure() final {
    ASSIGN_OR_RETURN(const std::vector<OptionValue> options,
                     MatchOptions(identity_.options, WantedOptions()));
    if (greeting_ == "ucci" && !dialect().has_acknowledges()) RETURN_IF_ERROR(TryIsReady());
    for (const auto& [name, value] : options) SetOption(name, value);
    RETURN_IF_ERROR(Synchronize());
    configured_ = true;
    return complaint();
  }

  absl::Status NewGame(const Position& /*opening*/, const Limits& /*limits*/) final {
    Forget();
    return Synchronize();
  }

  absl::Status Synchronize() final {
    const bool acknowledges =
        identity_.acknowledges.value_or(!dialect().has_acknowledges() || dialect().acknowledges());
    return acknowledges ? AwaitReady(job().startup_timeout) : absl::OkStatus();
  }

  void Go(const Turn& turn) final {
    std::string command = "position fen " + FenWords(xiangqi::Position::Of(turn.position).start());
    if (turn.position.plies() > 0) command += " moves";
    for (const Move move : turn.position.moves()) AppendWord(command, MoveWord(move));
    talk().Say(command);
    Search(turn);
  }

  bool GoAgain(const Turn& turn) final {
    talk().Say("position fen " + BareFen(turn.position));
    Search(turn);
    return true;
  }

  void Hurry() final { talk().Say("stop"); }

  std::optional<Answer> Hear(std::string_view line, const Position& /*position*/,
                             Reply& reply) final {
    std::string_view rest = line;
    const std::string_view word = TakeWord(rest);
    if (word == "info") ReadInfo(rest, reply);
    // It was only slow to start.
    if (word == "readyok" && identity_.acknowledges) identity_.acknowledges = true;
    if (word != "bestmove" && word != "nobestmove") return std::nullopt;
    // A move may be followed by "resign" or "draw". Games end early only by adjudication.
    const std::string_view move = TakeWord(rest);
    if (move == "resign") return Answer{Answer::Kind::kResigns};
    if (move.empty() || move == "(none)" || move == "none" || move == "0000") {
      return Answer{Answer::Kind::kNoMove, std::string(line)};
    }
    return Answer{Answer::Kind::kMove, std::string(move)};
  }

  void Quit() final { talk().Say("quit"); }

 protected:
  bool Lists(std::string_view option) const {
    return FindOption(identity_.options, option) != nullptr;
  }

 private:
  virtual void SetOption(const std::string& name, const std::string& value) = 0;
  virtual void Forget() = 0;
  // The words of "go" for the limits of time.
  virtual std::string TimeWords(const Turn& turn) const = 0;

  absl::Status AwaitReady(Duration patience) {
    talk().Say("isready");
    return talk().Await("'readyok'", patience, [&](std::string_view line) {
      if (!configured_ && line.starts_with("info string ")) Note(line.substr(12));
      if (!configured_) HearComplaint(line);
      return line == "readyok";
    });
  }

  // It is asked before any option, since setting one may take long.
  absl::Status TryIsReady() {
    const absl::Status status = AwaitReady(std::min<Duration>(2s, job().startup_timeout));
    identity_.acknowledges = status.ok();
    return absl::IsDeadlineExceeded(status) ? absl::OkStatus() : status;
  }

  // Ours go first, so that the user's own settings win.
  std::vector<OptionValue> WantedOptions() const {
    std::vector<OptionValue> wanted;
    // An engine's own book would replace the job's openings.
    for (const OptionValue& usual : std::initializer_list<OptionValue>{{"UCI_Variant", "xiangqi"},
                                                                       {"UCI_Chess960", "false"},
                                                                       {"Ponder", "false"},
                                                                       {"OwnBook", "false"},
                                                                       {"usebook", "false"}}) {
      if (Lists(usual.name)) wanted.push_back(usual);
    }
    std::ranges::move(RuleOptions(identity_.options), std::back_inserter(wanted));
    if (Lists("usemillisec")) {
      wanted.push_back({"usemillisec", dialect().time_unit() == "s" ? "false" : "true"});
    }
    const v1::Program& program = engine().program();
    if (program.threads() > 1 || (program.threads() == 1 && Lists("Threads"))) {
      wanted.push_back({"Threads", std::to_string(program.threads())});
    }
    if (program.memory_bytes() > 0) {
      wanted.push_back({Lists("hashsize") ? "hashsize" : "Hash",
                        std::to_string(program.memory_bytes() / kMebibyte)});
    }
    std::ranges::move(GivenOptions(), std::back_inserter(wanted));
    return wanted;
  }

  void Search(const Turn& turn) {
    BeginSearch();
    std::string command = "go";
    if (turn.limits.depth) command += fmt::format(" depth {}", *turn.limits.depth);
    if (turn.limits.nodes) command += fmt::format(" nodes {}", *turn.limits.nodes);
    talk().Say(command + TimeWords(turn));
  }

  // The figures of one search may be spread over several lines.
  void ReadInfo(std::string_view rest, Reply& reply) {
    std::optional<int64_t> depth;
    std::optional<int64_t> time;
    std::string_view score;
    std::string_view line;
    bool best = true;
    bool is_bound = false;
    for (std::string_view word; !(word = TakeWord(rest)).empty() && word != "string";) {
      if (word == "multipv") best = ToInt(TakeWord(rest)) <= 1;
      if (word == "depth") depth = ToInt(TakeWord(rest));
      if (word == "nodes") ReportNodes(ToInt(TakeWord(rest)), reply.figures);
      if (word == "time") time = ToInt(TakeWord(rest));
      if (word == "score") score = rest;
      if (word == "lowerbound" || word == "upperbound") is_bound = true;
      if (word == "pv") line = rest;
    }
    ReportTime(time, reply.figures);
    if (!best) return;
    if (!score.empty() && !TakesScore(is_bound)) score = {};
    // A line without a score tells of a depth that is only begun.
    if (!score.empty() || !reply.figures.score) ReportDepth(depth, reply.figures);
    if (!score.empty()) ReadScore(score, reply.figures);
    if (!line.empty()) reply.pv = ReadLine(line);
  }

  // "cp N", "mate MOVES", or in UCCI just the number.
  static void ReadScore(std::string_view rest, Figures& figures) {
    const std::string_view kind = TakeWord(rest);
    if (kind != "mate") return ReportScore(ToInt(kind == "cp" ? TakeWord(rest) : kind), figures);
    if (const std::optional<int64_t> given = ToInt(TakeWord(rest))) {
      const int64_t moves = std::clamp<int64_t>(*given, -kMateScore, kMateScore);
      ReportMate(moves > 0 ? 2 * moves - 1 : 2 * moves, figures);
    }
  }

  std::string greeting_;
  bool configured_ = false;
};

// Some engines take 0 for no limit at all.
int64_t AtLeastOne(int64_t time) { return std::max<int64_t>(time, 1); }

class Uci final : public UciFamily {
 public:
  explicit Uci(const ProtocolContext& context) : UciFamily(context, "uci") {}

 private:
  void SetOption(const std::string& name, const std::string& value) override {
    const bool button = FindOption(identity_.options, name)->type == "button";
    talk().Say(fmt::format("setoption name {}{}", name, button ? "" : " value " + value));
  }

  void Forget() override { talk().Say("ucinewgame"); }

  std::string TimeWords(const Turn& turn) const override {
    std::string words;
    if (const std::optional<Clock>& own = turn.limits.clock) {
      const Clock other = turn.opponent_clock.value_or(*own);
      const Clock& red = turn.position.turn() == kFirst ? *own : other;
      const Clock& black = turn.position.turn() == kFirst ? other : *own;
      words = fmt::format(" wtime {} btime {} winc {} binc {}", AtLeastOne(Millis(red.remaining())),
                          AtLeastOne(Millis(black.remaining())), Millis(red.control().increment),
                          Millis(black.control().increment));
      if (own->moves_to_go() > 0) words += fmt::format(" movestogo {}", own->moves_to_go());
    } else if (turn.limits.move_time) {
      // Beside a clock, some engines would spend all of it on each move. There "stop" is the cap.
      words = fmt::format(" movetime {}", Millis(*turn.limits.move_time));
    }
    return words;
  }
};

class Ucci final : public UciFamily {
 public:
  explicit Ucci(const ProtocolContext& context) : UciFamily(context, "ucci") {}

 private:
  void SetOption(const std::string& name, const std::string& value) override {
    talk().Say(Trim(fmt::format("setoption {} {}", name, value)));
  }

  void Forget() override {
    talk().Say("setoption newgame");
    // Engines that came to UCCI from UCI list no `newgame`, and keep their own word for it.
    if (Lists("UCI_Variant")) talk().Say("ucinewgame");
  }

  std::string TimeWords(const Turn& turn) const override {
    const auto in_unit = [&](Duration time) {
      return dialect().time_unit() == "s" ? time / 1s : Millis(time);
    };
    const std::optional<Clock>& own = turn.limits.clock;
    if (!own) {
      // UCCI has no time for a move. This is the nearest, and "stop" ends it.
      if (!turn.limits.move_time) return "";
      return fmt::format(" time {} movestogo 1", AtLeastOne(in_unit(*turn.limits.move_time)));
    }
    const auto clock_words = [&](const Clock& clock, std::string_view whose) {
      const bool period = clock.moves_to_go() > 0;
      return fmt::format(" {0}time {1} {0}{2} {3}", whose, AtLeastOne(in_unit(clock.remaining())),
                         period ? "movestogo" : "increment",
                         period ? clock.moves_to_go() : in_unit(clock.control().increment));
    };
    return clock_words(*own, "") + clock_words(turn.opponent_clock.value_or(*own), "opp");
  }
};

}  // namespace

ProtocolType UciProtocol() {
  return {.name = "uci",
          .game = "xiangqi",
          .make = [](const ProtocolContext& context) { return std::make_unique<Uci>(context); },
          .dialects = XiangqiDialects("nb"),
          .probes = XiangqiProbes()};
}

ProtocolType UcciProtocol() {
  ProtocolType type = {
      .name = "ucci",
      .game = "xiangqi",
      .make = [](const ProtocolContext& context) { return std::make_unique<Ucci>(context); },
      .dialects = XiangqiDialects("nb"),
      .probes = XiangqiProbes()};
  for (v1::Dialect& dialect : type.dialects) dialect.set_time_unit("ms");
  return type;
}

}  // namespace leitai
