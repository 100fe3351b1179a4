#include "engine/standalone/uci.h"

#include "base/text.h"
#include "engine/standalone/thinker.h"
#include "engine/standalone/uci_go.h"

namespace leitai::standalone {
namespace {

std::string OptionLine(const SettingSpec& spec, bool ucci) {
  std::string line = fmt::format("option {}{} type ", ucci ? "" : "name ", spec.name);
  if (spec.type == SettingSpec::Type::kSwitch) {
    line += fmt::format("check default {}", spec.initial != 0);
  } else if (spec.type == SettingSpec::Type::kNumber) {
    line += fmt::format("spin default {} min {} max {}", spec.initial, spec.min, spec.max);
  } else if (spec.type == SettingSpec::Type::kFile) {
    line += "string default " + spec.Text(spec.initial);
  } else {
    line += fmt::format("combo default {} var {}", spec.Text(spec.initial),
                        Join(spec.choices, " var "));
  }
  return line + "\n";
}

// Empty for an engine that reports nothing.
std::string InfoLine(const Position& position, const Thought& thought, Duration time, bool ucci) {
  const Figures& figures = thought.figures;
  if (!figures.depth) return "";
  std::string line = fmt::format("info depth {}", *figures.depth);
  if (figures.mate && !ucci) {
    line += fmt::format(" score mate {}", (*figures.mate + (*figures.mate > 0 ? 1 : 0)) / 2);
  } else if (figures.score) {
    line += fmt::format(" score {}{}", ucci ? "" : "cp ", *figures.score);
  }
  const int64_t nodes = figures.nodes.value_or(0);
  const double nps = static_cast<double>(nodes) / Seconds(std::max(time, Duration(1000)));
  line += fmt::format(" nodes {} time {} nps {:.0f}", nodes, Millis(time), nps);
  if (!thought.pv.empty()) line += " pv";
  for (const Move move : thought.pv) AppendWord(line, position.MoveText(move));
  return line + "\n";
}

std::string NoMoveLine(bool ucci) { return ucci ? "nobestmove\n" : "bestmove (none)\n"; }

absl::StatusOr<Opening> ParsePosition(std::string_view arguments) {
  const std::string start = Lower(TakeWord(arguments));
  Opening opening;
  for (std::string_view word;
       !(word = TakeWord(arguments)).empty() && !EqualsIgnoreCase(word, "moves");) {
    AppendWord(opening.fen, word);
  }
  if (start != (opening.fen.empty() ? "startpos" : "fen")) {
    return BadInput("expected 'startpos' or 'fen FEN', and then 'moves MOVE...'");
  }
  opening.moves = arguments;
  return opening;
}

class UciSession final : public Session {
 public:
  UciSession(Configuration configuration, SessionOptions options)
      : configuration_(std::move(configuration)),
        send_(std::move(options.send)),
        thinker_(options.patience) {
    SetPosition(Opening{});
  }

  bool Handle(std::string_view line) override {
    const std::string command = Lower(TakeWord(line));
    if (command == "quit") {
      thinker_.Stop();
      if (ucci_) send_("bye\n");
      return false;
    }
    if (command == "isready") {
      send_("readyok\n");
    } else if (command == "stop" || command == "ponderhit") {
      thinker_.Stop();
    } else if (command == "uci" || command == "ucci") {
      Introduce(command);
    } else if (command == "ucinewgame") {
      thinker_.Finish();
      configuration_.NewGame();
    } else if (command == "setoption") {
      thinker_.Finish();
      Complain(SetOption(line));
    } else if (command == "position") {
      SetPosition(ParsePosition(line));
      Complain(position_.status());
    } else if (command == "go") {
      Go(line);
    } else if (!command.empty() && command != "debug") {
      Complain(BadInput("there is no command {}", Quoted(command)));
    }
    return true;
  }

  // It may have been a position, and the last one must not be answered in its place.
  void HandleOverlongLine() override {
    SetPosition(
        BadInput("a line is longer than the limit of {} KiB", kMaxCommandLength / kKibibyte));
    Complain(position_.status());
  }

  void Close() override { thinker_.Finish(); }

 private:
  void Complain(const absl::Status& status) {
    if (status.ok()) return;
    send_(fmt::format("info {} error: {}\n", ucci_ ? "message" : "string", MessageOf(status)));
  }

  void Introduce(const std::string& protocol) {
    ucci_ = protocol == "ucci";
    std::string lines = fmt::format("id name Leitai {}\nid author the Leitai authors\n",
                                    configuration_.engine_type().name);
    if (ucci_) lines += "option usemillisec type check default true\n";
    for (const SettingSpec& spec : configuration_.Options()) lines += OptionLine(spec, ucci_);
    send_(lines + protocol + "ok\n");
  }

  // UCI has "name KEY value VALUE", and UCCI "KEY VALUE".
  absl::Status SetOption(std::string_view arguments) {
    std::string key = Lower(TakeWord(arguments));
    if (key == "name") {
      key.clear();
      for (std::string word; !(word = Lower(TakeWord(arguments))).empty() && word != "value";) {
        AppendWord(key, word);
      }
    }
    if (key == "newgame") {
      configuration_.NewGame();
    } else if (key == "usemillisec") {
      ASSIGN_OR_RETURN(const bool millis, At(key, ParseSwitch(arguments)));
      ucci_unit_ = millis ? Duration(1ms) : 1s;
    } else {
      RETURN_IF_ERROR(configuration_.Set(key, Trim(arguments)));
      // The rules may have changed.
      SetPosition(opening_);
    }
    return absl::OkStatus();
  }

  void SetPosition(absl::StatusOr<Opening> opening) {
    opening_ = std::move(opening);
    position_ = opening_.ok() ? configuration_.game().Open(*opening_) : opening_.status();
  }

  void Go(std::string_view arguments) {
    thinker_.Finish();
    const absl::StatusOr<GoCommand> go =
        position_.ok() ? ParseGo(arguments, (*position_)->turn(), ucci_unit_) : position_.status();
    if (!go.ok()) {
      Complain(go.status());
      send_(NoMoveLine(ucci_));
      return;
    }
    const auto on_depth = [this, ucci = ucci_](const Position& position, const Thought& thought,
                                               Duration time) {
      reported_nodes_ = thought.figures.nodes;
      send_(InfoLine(position, thought, time, ucci));
    };
    const auto on_answer = [this, ucci = ucci_](const Position& position, const Thought& thought,
                                                Duration time) {
      // A depth that was cut short adds nodes, and may change the move.
      const bool news = std::exchange(reported_nodes_, std::nullopt) != thought.figures.nodes;
      send_((news ? InfoLine(position, thought, time, ucci) : "") +
            (thought.move ? "bestmove " + position.MoveText(*thought.move) + "\n"
                          : NoMoveLine(ucci)));
    };
    thinker_.Start({.engine = &configuration_.engine(),
                    .position = *position_,
                    .limits = go->limits,
                    .until_stopped = go->infinite,
                    .on_depth = on_depth,
                    .on_answer = on_answer});
  }

  Configuration configuration_;
  std::function<void(const std::string&)> send_;
  bool ucci_ = false;
  Duration ucci_unit_ = 1ms;
  // After a wrong `position`, these hold the error until a right one comes.
  absl::StatusOr<Opening> opening_;
  absl::StatusOr<std::shared_ptr<const Position>> position_;
  // For the search's thread alone.
  std::optional<int64_t> reported_nodes_;
  // Last, so that the search ends before what it uses.
  Thinker thinker_;
};

}  // namespace

std::unique_ptr<Session> MakeUciSession(Configuration configuration, SessionOptions options) {
  return std::make_unique<UciSession>(std::move(configuration), std::move(options));
}

}  // namespace leitai::standalone
