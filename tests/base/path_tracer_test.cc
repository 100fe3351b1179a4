#include <csignal>

#include "base/system/command.h"
#include "base/text.h"
#include "tests/support/support.h"

namespace leitai::test {
namespace {

namespace fs = std::filesystem;

class PathTracerTest : public testing::Test {
 protected:
  // The script sees the folder `stand-in` wherever it names `asked`.
  ProcessOptions Traced(const std::string& script) {
    return {.program = "/bin/sh",
            .arguments = {"sh", "-c", script},
            .environment = {"PATH=/usr/bin:/bin"},
            .folder = scratch_.Path(""),
            .piped = true,
            .kept = true,
            .is_guest = true,
            .on_path = [this](const fs::path& path, PathUse use) -> fs::path {
              const fs::path plain = FollowLinks(path, {});
              if (!IsWithin(plain, scratch_.Path("asked"))) return {};
              uses_[plain.filename()].insert(use);
              return scratch_.Path("stand-in") / plain.lexically_relative(scratch_.Path("asked"));
            }};
  }

  CommandResult Run(const std::string& script) {
    return Must(RunCommand(Traced(script), 60s, kMebibyte));
  }

  Scratch scratch_;
  std::map<std::string, std::set<PathUse>> uses_;
};

TEST_F(PathTracerTest, EachUseOfAPathIsHeardAndLedElsewhereInEveryDescendant) {
  scratch_.Write("stand-in/read", "content ");
  scratch_.Write("stand-in/looked", "");
  scratch_.Write("stand-in/moved", "");
  scratch_.WriteScript("stand-in/run", "echo ran");
  const CommandResult result =
      Run("(cat asked/read); test -f asked/looked && $PWD/asked/run; echo >asked/written; "
          "mv asked/moved asked/new; cd -P asked && ls");
  EXPECT_EQ(result.output, "content ran\nlooked\nnew\nread\nrun\nwritten\n") << result.errors;
  EXPECT_THAT(uses_["read"], ElementsAre(PathUse::kRead));
  EXPECT_THAT(uses_["looked"], ElementsAre(PathUse::kLook));
  EXPECT_THAT(uses_["written"], ElementsAre(PathUse::kWrite));
  EXPECT_THAT(uses_["run"], testing::Contains(PathUse::kRun));
  EXPECT_THAT(uses_["moved"], testing::Contains(PathUse::kUpdate));
  EXPECT_THAT(uses_["asked"], testing::Contains(PathUse::kEnter));
}

TEST_F(PathTracerTest, ThreadsAreFollowed) {
  scratch_.Write("stand-in/read", "x");
  EXPECT_EQ(
      Run("python3 -c 'from concurrent.futures import ThreadPoolExecutor as Pool\n"
          "print(len(\"\".join(Pool(8).map(lambda _: open(\"asked/read\").read(), range(500)))))'")
          .output,
      "500\n");
}

#ifdef __x86_64__
TEST_F(PathTracerTest, A32BitProgramIsFollowedAndKeepsItsRegisters) {
  scratch_.Write("stand-in/read", "");
  // It exits with 0 if open succeeds, and the path's register is as it was.
  scratch_.Write("narrow.s", R"(.globl _start
path: .asciz "asked/read"
_start: mov $5, %eax; mov $path, %ebx; xor %ecx, %ecx; int $0x80
  sub $path, %ebx; shr $31, %eax; or %eax, %ebx; setne %bl; mov $1, %eax; int $0x80
)");
  ASSERT_TRUE(Run("as --32 narrow.s -o narrow.o && ld -m elf_i386 narrow.o -o narrow").succeeded);
  const CommandResult result = Run("./narrow");
  if (result.ending == "exited with status 126")
    GTEST_SKIP() << "this kernel runs no 32-bit programs";
  EXPECT_TRUE(result.succeeded) << result.ending;
}
#endif

TEST_F(PathTracerTest, SignalsActAsTheyDoWithoutIt) {
  EXPECT_EQ(Run("kill -SEGV $$").ending, "was killed by SIGSEGV");
  EXPECT_EQ(Run("trap 'echo caught' USR1; kill -USR1 $$").output, "caught\n");
  EXPECT_EQ(Run("(until grep -q '^State:.[tT]' /proc/$$/status; do :; done; sleep 0.1; echo first; "
                "kill -CONT $$) & kill -STOP $$; echo second")
                .output,
            "first\nsecond\n");
}

TEST_F(PathTracerTest, NoTracedProcessOutlivesAKeeperThatIsKilled) {
  std::unique_ptr<Process> process =
      Must(Process::Start(Traced("setsid sleep 200 & echo $! >pid.part; mv pid.part pid; wait")));
  ASSERT_TRUE(Eventually([&] { return fs::exists(scratch_.Path("pid")); }));
  const int pid = static_cast<int>(*ToInt(Trim(Must(ReadFile(scratch_.Path("pid"), 100)))));
  kill(process->pid(), SIGKILL);
  process.reset();
  EXPECT_FALSE(IsRunning(pid));
}

TEST(FollowLinks, ResolvesAsTheKernelDoes) {
  const std::map<fs::path, fs::path> links = {
      {"/a/up", "../b/c"}, {"/top", "/a"}, {"/loop", "loop"}};
  const auto follow = [&](const char* path) {
    return FollowLinks(path, [&](const fs::path& step, bool /*last*/) {
      return links.contains(step) ? links.at(step) : "";
    });
  };
  EXPECT_EQ(follow("/top/up/../d/./e/"), "/b/d/e");
  EXPECT_EQ(follow("//../.."), "/");
  EXPECT_EQ(follow("/loop/x"), "");
  EXPECT_TRUE(IsWithin("/a/b", "/a"));
  EXPECT_FALSE(IsWithin("/ab", "/a"));
}

}  // namespace
}  // namespace leitai::test
