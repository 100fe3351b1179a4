#include "base/system/process.h"

#include <array>
#include <atomic>
#include <csignal>
#include <thread>

#include "base/system/confinement.h"
#include "base/system/file_lock.h"
#include "base/text.h"
#include "tests/support/support.h"

namespace leitai::test {
namespace {

std::unique_ptr<Process> StartKeptShell(const std::string& script) {
  return Must(Process::Start({.program = "/bin/sh",
                              .arguments = {"sh", "-c", script},
                              .environment = CurrentEnvironment(),
                              .piped = true,
                              .kept = true}));
}

int AwaitPid(const std::string& file) {
  std::optional<int64_t> pid;
  EXPECT_TRUE(
      Eventually([&] { return (pid = ToInt(Trim(ReadFile(file, 100).value_or("")))) > 0; }));
  return static_cast<int>(pid.value_or(0));
}

TEST(Process, SaysWhyAProgramCannotStart) {
  for (const bool kept : {false, true}) {
    EXPECT_EQ(ErrorOf(Process::Start({.program = "/no/such", .arguments = {"x"}, .kept = kept})),
              "cannot start /no/such: No such file or directory");
  }
}

TEST(Process, SaysHowAProgramEnded) {
  for (const auto& [script, ending] : std::map<std::string, std::string>{
           {"exit 3", "exited with status 3"}, {"kill -SEGV $$", "was killed by SIGSEGV"}}) {
    const auto process = StartKeptShell(script);
    ASSERT_TRUE(process->Wait(60s));
    EXPECT_EQ(process->Ending(), ending);
  }
}

TEST(Process, EndsDescendantsEvenIfTheyLeftItsSession) {
  const Scratch scratch;
  const std::string file = scratch.Path("pid");
  auto process = StartKeptShell(
      fmt::format("(setsid sh -c 'echo $$ >{}; exec sleep 200' &); sleep 200", file));
  const int daemon = AwaitPid(file);
  ASSERT_TRUE(IsRunning(daemon));
  process.reset();
  EXPECT_FALSE(IsRunning(daemon));
}

TEST(Process, AKilledKeeperIsNotTakenForACrashOfItsProgram) {
  const Scratch scratch;
  const auto process =
      StartKeptShell(fmt::format("echo $$ >{}; exec sleep 200", scratch.Path("p")));
  const int program = AwaitPid(scratch.Path("p"));
  kill(process->pid(), SIGKILL);
  ASSERT_TRUE(process->Wait(60s));
  EXPECT_EQ(process->wait_status(), std::nullopt);
  EXPECT_TRUE(Eventually([&] { return !IsRunning(program); }));
}

TEST(FileLock, HasOneExclusiveHolderWhoseNoteOthersCanRead) {
  const Scratch scratch;
  const std::string path = scratch.Path("lock");
  std::optional<FileLock> held = Must(FileLock::Acquire(path, FileLock::Mode::kExclusive));
  Must(held.value().SetNote("here"));
  EXPECT_EQ(FileLock::HolderNote(path), "here");
  EXPECT_FALSE(Must(FileLock::Acquire(path, FileLock::Mode::kShared)).has_value());
  held.reset();
  EXPECT_EQ(FileLock::HolderNote(path), std::nullopt);
  EXPECT_TRUE(Must(FileLock::Acquire(path, FileLock::Mode::kExclusive)).has_value());
}

TEST(Process, ManyThreadsCanStartChildrenAtOnce) {
  std::atomic<int> ended = 0;
  const auto start_often = [&] {
    for (int i = 0; i < 50; ++i) {
      const auto child =
          Process::Start({.program = "/bin/true", .arguments = {"true"}, .kept = true});
      if (!child.ok() || !(*child)->Wait(60s)) return;
      ++ended;
    }
  };
  {
    const std::array threads = {std::jthread(start_often), std::jthread(start_often),
                                std::jthread(start_often), std::jthread(start_often)};
  }
  EXPECT_EQ(ended, 200);
}

TEST(WithoutValues, HidesTheRestOfAValueWithinWhichAnOutputWasCut) {
  EXPECT_EQ(WithoutValues("456789abc, and 0123456789abc", {"KEY=0123456789abc"}), "$KEY, and $KEY");
}

}  // namespace
}  // namespace leitai::test
