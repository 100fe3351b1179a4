// The Chess Engine Communication Protocol, version 2.
#include <algorithm>
#include <map>

#include <absl/strings/str_split.h>

#include "base/encoding.h"
#include "base/text.h"
#include "worker/players/xiangqi_dialect.h"

namespace leitai {
namespace {

constexpr size_t kMaxFeatures = 2000;

// Reads "NAME -spin 5 0 9", "NAME -combo A /// *B" and their like.
ListedOption ReadOptionFeature(std::string_view text) {
  const size_t dash = std::min(text.find(" -"), text.size());
  ListedOption option{.name = std::string(text.substr(0, dash))};
  text.remove_prefix(std::min(dash + 2, text.size()));
  option.type = TakeWord(text);
  if (option.type == "spin" || option.type == "slider") {
    option.type = "spin";
    option.default_value = TakeWord(text);
    option.min = ToInt(TakeWord(text));
    option.max = ToInt(TakeWord(text));
  } else if (option.type == "combo") {
    for (const absl::string_view piece :
         absl::StrSplit(absl::string_view(text.data(), text.size()), "///")) {
      std::string_view choice = Trim({piece.data(), piece.size()});
      if (choice.starts_with('*')) choice.remove_prefix(1);
      option.choices.emplace_back(choice);
    }
  } else if (option.type == "check" || option.type == "string") {
    option.default_value = Trim(text);
  }
  return option;
}

class Xboard final : public XiangqiProtocol {
 public:
  using XiangqiProtocol::XiangqiProtocol;

  absl::Status Greet(Duration patience) override {
    talk().Say("xboard");
    talk().Say("protover 2");
    const auto hear = [&](std::string_view line) {
      if (TakeWord(line) == "feature") ReadFeatures(line);
      return features_.contains("done");
    };
    absl::Status status = talk().Await("'feature done=1'", patience, hear);
    // done=0 asks for more time, and an engine need not say done at all.
    if (status.ok() && !Has("done")) {
      status = talk().Await("'feature done=1'", job().startup_timeout,
                            [&](std::string_view line) { return hear(line) && Has("done"); });
    } else if (absl::IsDeadlineExceeded(status) && !features_.empty()) {
      status = absl::OkStatus();
    }
    identity_.name = Printable(features_["myname"], 100);
    identity_.takes_fen = Has("setboard");
    identity_.resets = !features_.contains("reuse") || Has("reuse");
    return status;
  }

  absl::Status Configure() override {
    const std::vector<std::string_view> variants = Split(features_["variants"], ',');
    if (!features_["variants"].empty() &&
        std::ranges::find(variants, "xiangqi") == variants.end()) {
      return BadInput("does not list xiangqi among its variants");
    }
    if (engine_limits().nodes && !Has("nps")) {
      return BadInput("cannot be given a node limit without XBoard's nps; use a depth or a time");
    }
    if (engine_limits().nodes && engine_limits().timed()) {
      return BadInput(
          "cannot be given both nodes and a time, since XBoard's nps replaces its clock");
    }
    const v1::Program& program = engine().program();
    if ((program.threads() > 1 && !Has("smp")) || (program.memory_bytes() > 0 && !Has("memory"))) {
      return BadInput("does not offer the smp or memory feature, which threads= and memory= need");
    }
    constexpr uint64_t kDefaultMebibytes = 16;
    if (Has("smp")) talk().Say(fmt::format("cores {}", std::max(program.threads(), 1U)));
    if (Has("memory")) {
      talk().Say(fmt::format("memory {}", program.memory_bytes() > 0
                                              ? program.memory_bytes() / kMebibyte
                                              : kDefaultMebibytes));
    }
    std::vector<OptionValue> wanted = RuleOptions(identity_.options);
    std::ranges::move(GivenOptions(), std::back_inserter(wanted));
    ASSIGN_OR_RETURN(const std::vector<OptionValue> options,
                     MatchOptions(identity_.options, std::move(wanted)));
    for (auto [name, value] : options) {
      const std::string& type = FindOption(identity_.options, name)->type;
      if (type == "check") value = value == "true" ? "1" : "0";
      talk().Say(fmt::format("option {}{}", name, type == "button" ? "" : "=" + value));
    }
    RETURN_IF_ERROR(Synchronize());
    return complaint();
  }

  absl::Status NewGame(const Position& opening, const Limits& limits) override {
    if (std::exchange(has_begun_game_, true) && !identity_.resets)
      return absl::UnimplementedError("asks for a new process for each game");
    const xiangqi::Setup& start = xiangqi::Position::Of(opening).start();
    const bool usual = start.board == xiangqi::StartSetup().board;
    if (!usual && !identity_.takes_fen) {
      return BadInput("has no 'setboard', so it needs openings that are moves and not FENs");
    }
    Reset(usual ? "" : FenWords(start), limits);
    known_plies_ = 0;
    return Synchronize();
  }

  absl::Status Synchronize() override {
    if (!Has("ping")) return absl::OkStatus();
    const std::string pong = fmt::format("pong {}", ++pings_);
    talk().Say(fmt::format("ping {}", pings_));
    return talk().Await(Quoted(pong), job().startup_timeout, [&](std::string_view line) {
      if (!has_begun_game_) HearComplaint(line);
      return line == pong;
    });
  }

  void Go(const Turn& turn) override {
    talk().Say("force");
    for (; known_plies_ < turn.position.plies(); ++known_plies_) {
      talk().Say((Has("usermove") ? "usermove " : "") +
                 MoveWord(turn.position.moves()[known_plies_]));
    }
    // It will know its own move.
    ++known_plies_;
    Search(turn);
  }

  bool GoAgain(const Turn& turn) override {
    if (!identity_.takes_fen || !identity_.resets) return false;
    // It may still be thinking, about the wrong position.
    talk().Say("force");
    if (!Synchronize().ok()) return false;
    Reset(BareFen(turn.position), turn.limits);
    Search(turn);
    return true;
  }

  void Hurry() override { talk().Say("?"); }

  std::optional<Answer> Hear(std::string_view line, const Position& /*position*/,
                             Reply& reply) override {
    std::string_view rest = line;
    const std::string_view word = TakeWord(rest);
    if (word == "move") return Answer{Answer::Kind::kMove, std::string(TakeWord(rest))};
    const bool result = word == "1-0" || word == "0-1" || word == "1/2-1/2";
    if (word == "resign" || (result && Lower(rest).find("resign") != std::string::npos)) {
      return Answer{Answer::Kind::kResigns};
    }
    // A claim is never believed.
    if (result || Lower(line).starts_with("illegal move")) {
      return Answer{Answer::Kind::kNoMove, std::string(line)};
    }
    ReadThinking(line, reply);
    return std::nullopt;
  }

  void Quit() override { talk().Say("quit"); }

 private:
  bool Has(const std::string& feature) const {
    const auto found = features_.find(feature);
    return found != features_.end() && found->second == "1";
  }

  // NAME=VALUE or NAME="VALUE", several to a line.
  void ReadFeatures(std::string_view rest) {
    for (size_t equals = 0; (equals = rest.find('=')) != std::string_view::npos;) {
      const std::string name(Trim(rest.substr(0, equals)));
      rest.remove_prefix(equals + 1);
      const bool quoted = rest.starts_with('"');
      if (quoted) rest.remove_prefix(1);
      const std::string_view value = rest.substr(0, rest.find(quoted ? '"' : ' '));
      rest.remove_prefix(std::min(value.size() + 1, rest.size()));
      if (features_.size() + identity_.options.size() >= kMaxFeatures) return;
      if (name == "option") {
        identity_.options.push_back(ReadOptionFeature(value));
      } else if (features_.insert_or_assign(name, value).second) {
        talk().Say((name == "san" ? "rejected " : "accepted ") + name);
      }
    }
  }

  void Reset(const std::string& fen, const Limits& limits) {
    for (const char* command : {"new", "variant xiangqi", "easy", "post", "force"})
      talk().Say(command);
    if (!fen.empty()) talk().Say("setboard " + fen);
    if (limits.clock) {
      const TimeControl& control = limits.clock->control();
      const int64_t seconds = std::chrono::ceil<std::chrono::seconds>(control.base).count();
      talk().Say(fmt::format("level {} {}:{:02} {}", control.period_moves, seconds / 60,
                             seconds % 60, Seconds(control.increment)));
    } else {
      // Many engines read whole seconds here, and take the rest from "time".
      talk().Say(
          fmt::format("st {}", std::chrono::ceil<std::chrono::seconds>(MoveTime(limits)).count()));
    }
    if (limits.depth) talk().Say(fmt::format("sd {}", *limits.depth));
    counts_nodes_ = limits.nodes.has_value();
    if (counts_nodes_) talk().Say(fmt::format("nps {}", *limits.nodes));
  }

  // An engine always has some limit of time, so under a depth it gets one that it will not reach.
  // Under `nps`, a second is that many nodes.
  static Duration MoveTime(const Limits& limits) {
    if (limits.nodes) return 1s;
    return limits.move_time.value_or(std::chrono::hours(1));
  }

  void Search(const Turn& turn) {
    BeginSearch();
    const Duration own = turn.limits.clock ? turn.limits.clock->remaining() : MoveTime(turn.limits);
    const Duration other = turn.opponent_clock ? turn.opponent_clock->remaining() : own;
    if (!features_.contains("time") || Has("time")) {
      talk().Say(fmt::format("time {}", std::max<int64_t>(own / 10ms, 1)));
      talk().Say(fmt::format("otim {}", std::max<int64_t>(other / 10ms, 1)));
    }
    talk().Say("go");
  }

  // "DEPTH SCORE CENTISECONDS NODES MOVES...", where 100000 + N is a mate in N moves.
  void ReadThinking(std::string_view rest, Reply& reply) {
    constexpr int64_t kMateBase = 100'000;
    std::array<int64_t, 4> numbers{};
    for (int64_t& number : numbers) {
      const std::optional<int64_t> read = ToInt(TakeWord(rest, " \t.&"));
      if (!read || *read < -(INT64_MAX / 100) || *read > INT64_MAX / 100) return;
      number = *read;
    }
    const auto [depth, score, centiseconds, nodes] = numbers;
    // A line that ends in ! or ? failed high or low.
    if (TakesScore(/*is_bound=*/rest.ends_with('!') || rest.ends_with('?'))) {
      ReportDepth(depth, reply.figures);
      ReportScore(score, reply.figures);
      if (score > kMateBase) ReportMate(2 * (score - kMateBase) - 1, reply.figures);
      if (score < -kMateBase) ReportMate(2 * (score + kMateBase), reply.figures);
    }
    ReportNodes(nodes, reply.figures);
    // Below a tenth of a second, hundredths are too coarse to give a speed.
    if (centiseconds >= 10 && !counts_nodes_) ReportTime(10 * centiseconds, reply.figures);
    reply.pv = ReadLine(rest);
  }

  std::map<std::string, std::string> features_;
  bool has_begun_game_ = false;
  bool counts_nodes_ = false;
  int known_plies_ = 0;
  int64_t pings_ = 0;
};

}  // namespace

ProtocolType XboardProtocol() {
  return {.name = "xboard",
          .game = "xiangqi",
          .make = [](const ProtocolContext& context) { return std::make_unique<Xboard>(context); },
          .dialects = XiangqiDialects("he"),
          .probes = XiangqiProbes()};
}

}  // namespace leitai
