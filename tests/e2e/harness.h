// Runs the real programs, as a user would.
#pragma once

#include <sys/wait.h>

#include <csignal>

#include <nlohmann/json.hpp>

#include "base/system/process.h"
#include "base/text.h"
#include "tests/support/support.h"

namespace leitai::test {

using Json = nlohmann::json;

#ifdef __SANITIZE_ADDRESS__
inline constexpr bool kSanitized = true;
#else
inline constexpr bool kSanitized = false;
#endif

// A line of shell, whose last command takes the shell's place. `leitai` is on its PATH, and its
// working folder and data folder are the test's own.
class Command {
 public:
  Command(const Scratch& scratch, const std::string& line) {
    static int count = 0;
    out_ = scratch.Path(fmt::format("out{}", ++count));
    err_ = scratch.Path(fmt::format("err{}", count));
    process_ = Must(Process::Start(
        {.program = "/bin/sh",
         .arguments = {"sh", "-c", fmt::format("exec >{} 2>{}; exec {}", out_, err_, line)},
         .environment = {"PATH=" + BuiltPath("").string() + ":" + BuiltPath("tests").string() +
                             ":/usr/bin:/bin",
                         "LEITAI_DATA=" + scratch.Path("data"), "HOME=" + scratch.Path(""),
                         // Tests that run at once must not wait for each other's cores.
                         "LEITAI_CORE_TABLE=" + scratch.Path("cores"),
                         "http_proxy=http://127.0.0.1:9",
                         // A sanitized program reserves terabytes.
                         kSanitized ? "LEITAI_MEMORY_LIMIT=none" : "LEITAI_MEMORY_LIMIT="},
         .folder = scratch.Path("")}));
  }

  // Its exit status; -1 if a signal ended it.
  int Wait() {
    if (!process_->Wait(kSanitized ? 1000s : 200s))
      throw std::runtime_error("the command did not end: " + err());
    return WIFEXITED(*process_->wait_status()) ? WEXITSTATUS(*process_->wait_status()) : -1;
  }

  int pid() const { return process_->pid(); }
  bool running() { return !process_->Wait(0s); }
  void Signal(int signal) const { kill(process_->pid(), signal); }
  std::string out() const { return ReadFile(out_, 256 * kMebibyte).value_or(""); }
  std::string err() const { return ReadFile(err_, 256 * kMebibyte).value_or(""); }

  // The processes that it started itself.
  std::vector<int> children() const {
    std::vector<int> pids;
    std::error_code gone;
    for (const auto& task :
         std::filesystem::directory_iterator(fmt::format("/proc/{}/task", process_->pid()), gone)) {
      std::ranges::move(PidsIn(task.path() / "children"), std::back_inserter(pids));
    }
    return pids;
  }

  static std::vector<int> PidsIn(const std::filesystem::path& file) {
    const std::string text = ReadFile(file, kMebibyte).value_or("");
    std::vector<int> pids;
    for (const std::string_view word : Words(text)) pids.push_back(static_cast<int>(*ToInt(word)));
    return pids;
  }

 private:
  std::string out_;
  std::string err_;
  std::unique_ptr<Process> process_;
};

class EndToEnd : public testing::Test {
 protected:
  Command Start(const std::string& arguments) const { return {scratch_, "leitai " + arguments}; }

  // What `leitai` prints, on standard output if it is to succeed and otherwise on both.
  std::string Run(const std::string& arguments, int status = 0) const {
    Command command = Start(arguments);
    EXPECT_EQ(command.Wait(), status) << arguments << "\n" << command.out() << command.err();
    return status == 0 ? command.out() : command.out() + command.err();
  }

  Json Ask(const std::string& arguments, int status = 0) const {
    Command command = Start(arguments + " --json");
    EXPECT_EQ(command.Wait(), status) << arguments << "\n" << command.out() << command.err();
    return Json::parse(command.out());
  }

  std::vector<Json> Games(const std::string& job = "") const {
    const std::string text = Run("job export --format jsonl " + job);
    std::vector<Json> games;
    for (const std::string_view line : Words(text, "\n")) games.push_back(Json::parse(line));
    return games;
  }

  // Without what differs from run to run.
  std::vector<Json> ReproducibleGames(const std::string& job) const {
    std::vector<Json> games = Games(job);
    for (Json& game : games) {
      game.erase("seconds");
      game.erase("worker");
    }
    return games;
  }

  // Waits until the newest job has more games than this, and gives their number.
  int AwaitGames(int games = 0, const std::string& connection = "") const {
    int seen = 0;
    EXPECT_TRUE(Eventually([&] {
      Command show = Start("job show --json " + connection);
      return show.Wait() == 0 && (seen = Json::parse(show.out())["games"]) > games;
    }));
    return seen;
  }

  static void ExpectAllToEnd(const std::vector<int>& pids) {
    EXPECT_THAT(pids, Not(IsEmpty()));
    EXPECT_TRUE(Eventually([&] { return std::ranges::none_of(pids, IsRunning); }));
  }

  // The fake engine with these quirks, as one word of shell.
  static std::string Fake(const std::string& quirks, const std::string& pairs = "") {
    std::string text = "fake_engine,name=fake";
    for (const std::string_view quirk : Words(quirks)) text += fmt::format(",arg={}", quirk);
    return ShellWord(text + pairs);
  }

  // The key that lets a script which runs the fake engine take it to other machines.
  static std::string WithFakeEngine() { return ",file=" + BuiltPath("tests/fake_engine").string(); }

  // The command in a job's Markdown report that reproduces it, without its first word.
  std::string ReproducingLine(const std::string& job) const {
    const std::string report = Run("job report " + job);
    const std::string line = report.substr(report.find("\nleitai ") + 8);
    return line.substr(0, line.find('\n'));
  }

  // Takes a free port the first time, and then keeps it.
  void StartCoordinator(const std::string& flags = "") {
    AwaitCoordinator(Start(fmt::format("coordinator --listen {} {}", address_, flags)));
  }

  // The same, for one that was started in another way.
  void AwaitCoordinator(Command started) {
    coordinator_.emplace(std::move(started));
    ASSERT_TRUE(Eventually([&] { return coordinator_->out().ends_with('\n'); }))
        << coordinator_->err();
    const std::string said = coordinator_->out();
    address_ = Words(said).back();
  }

  // What another program prints, on both streams.
  std::string Shell(const std::string& line) const {
    Command command(scratch_, line);
    command.Wait();
    return command.out() + command.err();
  }

  // Waits until the workers that the coordinator lists satisfy `wanted`.
  void AwaitWorkers(const std::function<bool(const Json&)>& wanted) const {
    ASSERT_TRUE(Eventually([&] { return wanted(Ask("workers")["workers"]); })) << Run("workers");
  }

  // Waits until this key of the job's JSON holds the text.
  void AwaitText(const std::string& key, const std::string& text, int job = 1) const {
    std::string seen;
    ASSERT_TRUE(Eventually([&] {
      Command show = Start(fmt::format("job show {} --json{}", job, There()));
      if (show.Wait() == 0) seen = Json::parse(show.out())[key].dump();
      return seen.find(text) != std::string::npos;
    })) << seen;
  }

  std::string There() const { return " --coordinator " + address_; }

  Command StartWorker(const std::string& flags = "") const {
    return Start("worker --slots 1 --token-file data/worker.token " + flags + There());
  }

  Scratch scratch_;
  std::string address_ = "127.0.0.1:0";
  std::optional<Command> coordinator_;
};

}  // namespace leitai::test
