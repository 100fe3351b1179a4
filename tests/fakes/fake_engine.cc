// An engine that misbehaves on request. It speaks UCI, UCCI and Gomocup, whichever it is greeted
// in, and plays seeded random moves. Its arguments are quirks: NAME or NAME=VALUE.
//
// A fault strikes on its first turn at or after ply `from` (6 unless given), so that it passes the
// probes. The quirks are named where they act.
#include <sys/stat.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <fstream>
#include <iostream>
#include <map>
#include <thread>

#include "base/text.h"
#include "engine/gomoku/position.h"
#include "engine/registry.h"
#include "engine/xiangqi/notation.h"

namespace leitai {
namespace {

class Fake {
 public:
  explicit Fake(std::map<std::string, std::string> quirks) : quirks_(std::move(quirks)) {}

  void Run() {
    if (Has("pids")) Append(quirks_["pids"], std::to_string(getpid()));
    if (Has("needs") && !std::ifstream(quirks_["needs"])) std::exit(1);
    if (Has("fork")) ForkDaemon();
    if (Has("spin")) std::thread([file = quirks_["spin"]] { Spin(file); }).detach();
    if (Has("slow_start")) Sleep(Number("slow_start"));
    if (Once("cold_start")) Sleep(Number("cold_start"));
    if (Has("banner")) Say("\x1B[1mWelcome\x1B[0m\n\n\x01\xFF 7,7 is a fine move");
    for (std::string line; ReadLine(line);) {
      std::string_view rest = line;
      const std::string_view word = TakeWord(rest);
      if ((word == "quit" || word == "END") && !Has("ignore_quit")) return;
      if (!word.empty() && word[0] >= 'a') {
        HearUci(word, rest);
      } else {
        HearGomocup(word, Trim(rest));
      }
    }
    while (Has("flood_at_end")) Say("MESSAGE the input has closed");
    while (Has("ignore_quit")) Sleep(1000);
  }

 private:
  bool Has(const std::string& quirk) const { return quirks_.contains(quirk); }
  int Number(const std::string& quirk, int usual = 0) {
    return Has(quirk) ? std::stoi(quirks_[quirk]) : usual;
  }
  // True only the first time, among all the processes that share the file `pids`.
  bool Once(const std::string& quirk) {
    return Has(quirk) && mkdir((quirks_["pids"] + "." + quirk).c_str(), S_IRWXU) == 0;
  }
  static void Sleep(int milliseconds) { std::this_thread::sleep_for(1ms * milliseconds); }
  static void Append(const std::string& file, const std::string& line) {
    std::ofstream(file, std::ios::app) << line + "\n";
  }
  void Say(std::string_view line) const {
    std::cout << line << (Has("cr") ? "\r" : "\n") << std::flush;
  }

  bool ReadLine(std::string& line) {
    if (!std::getline(std::cin, line)) return false;
    if (Has("heard")) Append(quirks_["heard"], std::string(Trim(line)));
    return true;
  }

  static int64_t Microseconds() {
    return std::chrono::steady_clock::now().time_since_epoch() / std::chrono::microseconds(1);
  }

  // Notes the time of each millisecond in which it runs.
  [[noreturn]] static void Spin(const std::string& file) {
    std::ofstream times(file, std::ios::app);
    for (int64_t last = 0;;) {
      if (Microseconds() > last + 1000)
        times << fmt::format("{}\n", last = Microseconds()) << std::flush;
    }
  }

  void ForkDaemon() {
    if (fork() != 0) return;
    setsid();
    Append(quirks_["pids"], std::to_string(getpid()));
    Sleep(200'000);
    _exit(0);
  }

  void HearUci(std::string_view word, std::string_view rest) {
    if (word == "uci" || word == "ucci") {
      if (Has("only") && quirks_["only"] != word) std::exit(0);
      if (Has("uci_option") && word == "uci") Say("option name Extra type check default false");
      if (Has("tunable"))
        Say("option name X type spin default 0 min 0 max 100\noption name Y type string default 0");
      Say(
          fmt::format("id name Fake\noption {}Level type spin default 1 min 0 max 9\n"
                      "option {}Net type string default none\n{}ok",
                      word == "uci" ? "name " : "", word == "uci" ? "name " : "", word));
    } else if (word == "isready") {
      Say("readyok");
    } else if (const std::vector<std::string_view> words = Words(rest);
               word == "setoption" && words.size() == 4) {
      options_[std::string(words[1])] = ToDouble(words[3]).value_or(0);
    } else if (word == "position") {
      SetPosition(rest);
    } else if (word == "go") {
      Go(rest);
    } else if (word == "stop" && std::exchange(thinking_, false)) {
      Say("bestmove " + Choose());
    } else if (word == "stop" && Has("only")) {
      Say("nobestmove");
    }
  }

  void SetPosition(std::string_view rest) {
    TakeWord(rest);
    const size_t moves = std::min(rest.find(" moves"), rest.size());
    const std::string_view fen = rest.substr(0, moves);
    if (Has("letters_he") && fen.substr(0, fen.rfind('/')).find_first_of("nN") != std::string::npos)
      std::exit(1);
    position_ = *(*MakeGame("xiangqi"))->Start(fen);
    for (const std::string_view word : Words(rest.substr(std::min(moves + 6, rest.size())))) {
      const std::optional<Move> move = xiangqi::ParseIccs(word, Number("first_rank"));
      if (!move || !position_->PlayText(xiangqi::IccsText(*move)).ok()) break;
    }
  }

  void Go(std::string_view limits) {
    const int64_t start = Microseconds();
    if (Has("work")) Sleep(Number("work"));
    if (Due("thinks")) Append(quirks_["thinks"], fmt::format("{} {}", start, Microseconds()));
    if (limits.find("movestogo 10") != std::string_view::npos && Once("cold_clock"))
      Sleep(Number("cold_clock"));
    if (Has("chess")) return Say("bestmove e2e4");
    if (Misbehave()) return;
    if (Due("tunable") && LosesHeart()) return Say("bestmove resign");
    if (Due("illegal")) return Say("bestmove " + quirks_["illegal"]);
    stuck_ = stuck_ || Due("no_move");
    if (stuck_ || (Has("tires") && position_->plies() >= 10)) return Say("nobestmove");
    // Time that is read as seconds, and a limit that is not read, both last until "stop".
    thinking_ = (Has("seconds") && limits.starts_with(" time") && Words(limits)[1].size() > 2) ||
                (Has("ignore_nodes") && limits.starts_with(" nodes")) || Due("until_stop");
    if (thinking_) return;
    if (!Has("mute")) {
      Say(fmt::format(
          "info depth 2 score {} {} pv a0a1\ninfo depth 3 currmove a0a1\n"
          "info depth 2 multipv 2 score cp -999\ninfo nodes 1234 time 20 string nodes 5",
          Has("mate") ? "mate" : "cp", Number(Has("mate") ? "mate" : "score", 17)));
    }
    Say("bestmove " + Choose() + (Has("offers") ? " draw" : ""));
  }

  void HearGomocup(std::string_view word, std::string_view rest) {
    // Like Rapfi, it is still busy for a moment after its move.
    if (Has("drops") && std::exchange(just_moved_, false)) return;
    if (word == "START" || (word == "RESTART" && !Has("no_restart"))) {
      if (word == "START") size_ = rest;
      if (Has("size") && quirks_["size"] != size_) return Say("ERROR unsupported size");
      if (Has("errors")) Say("ERROR this is not fatal\nMESSAGE no network was found");
      if (word == "RESTART" || !position_)
        position_ = *(*MakeGame("gomoku", {{"size", size_}}))->Start("");
      Say("OK");
    } else if (word == "ABOUT") {
      if (!Has("no_about")) Say(R"(name="Fake", version="1")");
    } else if (word == "BOARD") {
      for (std::string line; ReadLine(line) && !line.starts_with("DONE");) Put(line);
      Reply();
    } else if (word == "TURN" || word == "BEGIN") {
      if (word == "TURN") Put(rest);
      Reply();
    } else if (word == "PLAY") {
      Put(rest);
      Say(rest);
    } else if (word == "INFO" && Has("complains") && rest.starts_with("bogus")) {
      Say("MESSAGE Unknown Info Parameter: BOGUS");
    } else if (word != "INFO" && !word.empty()) {
      Say("UNKNOWN command");
    }
  }

  void Put(std::string_view text) {
    const std::vector<std::string_view> numbers = Words(text, ", \r");
    position_->Play(gomoku::PointAt(*ToInt(numbers[0]), *ToInt(numbers[1])));
  }

  void Reply() {
    if (Misbehave()) return;
    if (Due("illegal")) return Say(quirks_["illegal"]);
    if (Has("errors")) Say("ERROR nor is this\n\x02\x03\nDEBUG 3,3");
    if (Has("report")) Say("MESSAGE " + quirks_["report"]);
    const Move point = random_.Pick(position_->LegalMoves());
    const std::string text = fmt::format("{},{}", gomoku::XOf(point), gomoku::YOf(point));
    if (Has("suggest")) return Say("SUGGEST " + text);
    position_->Play(point);
    Say(text);
    just_moved_ = true;
  }

  std::string Choose() {
    return xiangqi::IccsText(random_.Pick(position_->LegalMoves()), Number("first_rank"));
  }

  // It resigns the less often, the nearer its options are to X = 30 and Y = 0.7.
  bool LosesHeart() {
    const double distance = std::hypot(options_["X"] / 100 - 0.3, options_["Y"] - 0.7);
    return Random(position_->key()).Fraction() < distance;
  }

  bool Due(const std::string& quirk) {
    return Has(quirk) && position_->plies() >= Number("from", 6);
  }

  // Returns whether it is to give no move.
  bool Misbehave() {
    // With a value, it crashes in about one of that many positions.
    if (Due("crash") &&
        (quirks_["crash"].empty() || Random(position_->key()).Below(Number("crash")) == 0)) {
      std::cerr << "assertion failed: all is well\n";
      // A sanitizer would catch it.
      std::signal(SIGSEGV, SIG_DFL);
      raise(SIGSEGV);
    }
    while (Due("leak")) leaked_.emplace_back(1 << 20, 'x');
    if (Due("close_output")) close(STDOUT_FILENO);
    if (Due("delay")) Sleep(Number("delay"));
    if (Due("garbage")) Say("\x1B[2J\xFF\xFE not a move");
    const std::string filler(4096, 'x');
    while (Due("endless_line")) std::cout << filler;
    while (Due("flood")) std::cout << "info string " << filler << "\n";
    while (Due("flood_errors")) std::cerr << filler;
    for (int i = 0; i < 100 && Due("noisy"); ++i) {
      std::cerr << filler;
      std::cout << filler << (i % 50 == 49 ? "\n" : "");
    }
    if (Due("kill_worker")) KillWorker();
    return Due("hang") || Due("garbage") || Due("close_output");
  }

  // Its parent is its keeper, whose parent is the worker that the test started.
  static void KillWorker() {
    std::ifstream status(fmt::format("/proc/{}/status", getppid()));
    for (std::string line; std::getline(status, line);) {
      if (line.starts_with("PPid:") && std::stoi(line.substr(5)) > 1)
        kill(std::stoi(line.substr(5)), SIGKILL);
    }
    Sleep(10'000);
  }

  std::map<std::string, std::string> quirks_;
  std::map<std::string, double> options_;
  std::unique_ptr<Position> position_;
  std::string size_;
  std::vector<std::string> leaked_;
  Random random_{1};
  bool thinking_ = false;
  bool stuck_ = false;
  bool just_moved_ = false;
};

}  // namespace
}  // namespace leitai

int main(int argc, char** argv) {
  std::map<std::string, std::string> quirks;
  for (const std::string& quirk : std::vector<std::string>(argv + 1, argv + argc)) {
    const size_t equals = std::min(quirk.find('='), quirk.size());
    quirks[quirk.substr(0, equals)] = quirk.substr(std::min(equals + 1, quirk.size()));
  }
  leitai::Fake(quirks).Run();
}
