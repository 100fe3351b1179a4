// An exit status tells what happened, and no passing fault passes for a lasting one.
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "tests/e2e/namespaces.h"

namespace leitai::test {
namespace {

using ::testing::AllOf;

class Exits : public EndToEnd {
 protected:
  // Lets `overtake` act while an export has more to send than its buffers hold.
  std::string ExportOvertakenBy(const std::string& overtake) const {
    const std::string pipe = scratch_.Path("pipe");
    mkfifo(pipe.c_str(), S_IRWXU);
    Command exporting = Start("job export 1 --format jsonl >pipe");
    const Descriptor reader(open(pipe.c_str(), O_RDONLY | O_CLOEXEC));
    std::string buffer(kMebibyte, '\0');
    EXPECT_GT(read(reader.get(), buffer.data(), 1), 0);
    Run(overtake);
    while (read(reader.get(), buffer.data(), buffer.size()) > 0) {
    }
    EXPECT_EQ(exporting.Wait(), 4);
    return exporting.err();
  }
};

TEST_F(Exits, AFollowerDoesNotTakeTheVerdictOfAnotherJobWithItsNumber) {
  Run("match patterns runs --games 2");
  Run("backup restored");
  EXPECT_EQ(Ask("sprt patterns random --data restored")["id"], 2);
  StartCoordinator();
  Command waiting = Start("sprt random patterns" + There());
  AwaitText("waiting", "no worker", 2);
  coordinator_->Signal(SIGKILL);
  coordinator_->Wait();
  StartCoordinator("--data restored");
  EXPECT_EQ(waiting.Wait(), 4);
  EXPECT_THAT(waiting.err(), HasSubstr("job 2 is now another job"));
  EXPECT_EQ(waiting.out(), "");
}

TEST_F(Exits, AnExportThatLosesItsJobOrSomeOfItsGamesFails) {
  Run("match random,name=a random,name=b --game gomoku --games 30000 --concurrency 2");
  EXPECT_THAT(ExportOvertakenBy("job discard 1 --worker local-2"), HasSubstr("were discarded"));
  Run("job resume 1");
  EXPECT_THAT(ExportOvertakenBy("job delete 1"), HasSubstr("was deleted"));
}

class FullDisk : public Exits {
 protected:
  void StartOnDisk() {
    AwaitCoordinator(
        disk_.Start("leitai coordinator --data small --http 127.0.0.1:0 --listen " + address_));
    disk_.Run("sh -c 'mkdir -p data; cp small/*.token data'");
    const std::string said = coordinator_->out();
    curl_ = fmt::format("curl -s --noproxy '*' {}", Words(said).at(1));
  }

  const Namespaces disk_ = Namespaces::WithDisk(scratch_, "small", "8m");
  std::string curl_;
};

TEST_F(FullDisk, AChangeThatFailsHasNoEffect) {
  StartOnDisk();
  Run("match patterns runs --games 20 --detach" + There());
  disk_.Fill("small");
  for (const std::string change :
       {"job pause 1", "job cancel 1", "job set 1 --priority 5", "workers quarantine w",
        "token revoke worker", "match patterns runs --detach"}) {
    EXPECT_THAT(Run(change + There(), 4), testing::ContainsRegex("disk is full|No space"))
        << change;
  }
  disk_.Run("rm small/filler");
  const Command worker = StartWorker("--name w");
  const Json job = Ask("job watch 1" + There());
  EXPECT_EQ(job["state"], "finished");
  EXPECT_EQ(job["priority"], 0);
  EXPECT_EQ(Ask("job list" + There())["jobs"].size(), 1);
}

TEST_F(FullDisk, ACoordinatorThatIsRestartedThereKeepsItsJobsAndSaysThatItIsUnwell) {
  StartOnDisk();
  Run("match patterns runs --games 20 --detach" + There());
  coordinator_->Signal(SIGKILL);
  coordinator_->Wait();
  disk_.Fill("small");
  StartOnDisk();
  const Command worker = StartWorker();
  AwaitText("waiting", "cannot be stored");
  EXPECT_THAT(Shell(curl_ + "/healthz -w '%{http_code}'"), testing::EndsWith("503"));
  EXPECT_EQ(Shell(curl_ + "/livez"), "ok\n");
  EXPECT_THAT(Shell(curl_ + "/metrics"), HasSubstr("\nleitai_store_failing 1\n"));
  disk_.Run("rm small/filler");
  EXPECT_EQ(Ask("job watch 1" + There())["games"], 20);
  EXPECT_EQ(Shell(curl_ + "/healthz"), "ok\n");
}

TEST_F(FullDisk, TranscriptsThatCannotBeWrittenStopTheJob) {
  disk_.Run("fallocate -l 7500KiB small/filler");
  EXPECT_THAT(
      disk_.Run("leitai match fake_engine random --depth 1 --games 10000 --log-engines small", 4),
      AllOf(HasSubstr("cannot write the transcript"), HasSubstr("No space left")));
  EXPECT_FALSE(Ask("job show 1")["endings"].contains("crash"));
}

TEST_F(FullDisk, ABackupBlamesTheDiskThatIsFull) {
  scratch_.Write("net", std::string(9 * kMebibyte, 'x'));
  Run("match fake_engine,file=net random --depth 1 --games 2");
  const auto blames_target = AllOf(HasSubstr("/small/copy"), Not(HasSubstr("/data")));
  EXPECT_THAT(disk_.Run("leitai backup small/copy", 4), blames_target);
  disk_.Run("fallocate -l 8180KiB small/filler");
  EXPECT_THAT(disk_.Run("leitai backup small/copy", 4), blames_target);
  EXPECT_EQ(disk_.Run("ls small"), "filler\n");
}

TEST_F(Exits, HundredsOfJobsRunOnFewDescriptors) {
  coordinator_.emplace(scratch_, "prlimit --nofile=100 leitai coordinator --http 0 --listen 0");
  ASSERT_TRUE(Eventually([&] { return coordinator_->out().ends_with('\n'); }));
  const std::string said = coordinator_->out();
  address_ = Words(said).back();
  scratch_.Write("job.json", R"({"job": "games = 2\nengines = ['patterns', 'runs']"})");
  EXPECT_THAT(Shell(fmt::format("curl -s --fail --noproxy '*' -o /dev/null -w '%{{http_code}}' -H "
                                "\"Authorization: Bearer $(cat data/admin.token)\" -d @job.json "
                                "'{}/api/v1/jobs?[1-200]'",
                                Words(said)[1])),
              Not(testing::ContainsRegex("[45]0[0-9]")));
  Command worker = StartWorker();
  EXPECT_EQ(Ask("job watch 200" + There())["games"], 2);
  EXPECT_TRUE(worker.running());
}

TEST_F(Exits, ACoordinatorThatIsOutOfDescriptorsRevokesNoTokenAndRecovers) {
  if (kSanitized) GTEST_SKIP() << "UBSan needs a pipe to check an object's type, or else aborts.";
  StartCoordinator();
  Command worker = StartWorker();
  Command run = Start("match classic,depth=2 random --games 10000000" + There());
  const int games = AwaitGames();
  rlimit usual{};
  ASSERT_EQ(prlimit(coordinator_->pid(), RLIMIT_NOFILE, nullptr, &usual), 0);
  const rlimit none{3, usual.rlim_max};
  ASSERT_EQ(prlimit(coordinator_->pid(), RLIMIT_NOFILE, &none, nullptr), 0);
  // This waits in vain for some seconds, in each of which the coordinator checks the tokens.
  Command newcomer = Start("workers");
  newcomer.Wait();
  EXPECT_THAT(newcomer.err(), Not(HasSubstr("revoked")));
  ASSERT_EQ(prlimit(coordinator_->pid(), RLIMIT_NOFILE, &usual, nullptr), 0);
  EXPECT_EQ(Ask("workers")["workers"].size(), 1);
  AwaitGames(games, There());
  EXPECT_TRUE(worker.running()) << worker.err();
  EXPECT_TRUE(run.running()) << run.err();
}

TEST_F(Exits, ADataFolderServesOneMachineAtATime) {
  scratch_.Write("boot", "another machine's\n");
  const Namespaces elsewhere(scratch_, "m", "mount --bind boot /proc/sys/kernel/random/boot_id");
  StartCoordinator();
  EXPECT_THAT(elsewhere.Run("leitai match patterns runs", 4), HasSubstr("one machine at a time"));
  coordinator_.reset();
  elsewhere.Run("leitai match patterns runs");
  EXPECT_EQ(Ask("job list")["jobs"].size(), 1);
}

TEST_F(Exits, EveryWriteAndCheckpointOfTheDatabaseHoldsTheLockOnItsFolder) {
  Run("match patterns runs --games 2");
  // While this connection is open, no other is the last, which would checkpoint as it closes.
  StartCoordinator();
  // LeakSanitizer does not work under a tracer.
  Command traced(scratch_,
                 "strace -ff -y -qq -o trace -e trace=flock,pwrite64 -P data -P data/leitai.db "
                 "-P data/leitai.db-wal -E ASAN_OPTIONS=detect_leaks=0 "
                 "leitai match random,name=a random,name=b --game gomoku --games 40000");
  ASSERT_EQ(traced.Wait(), 0) << traced.err();
  std::map<bool, int> writes_by_checkpoint;
  for (const auto& file : std::filesystem::directory_iterator(scratch_.Path(""))) {
    if (file.path().stem() != "trace") continue;
    const std::string calls = Must(ReadFile(file, 256 * kMebibyte));
    bool is_locked = false;
    for (const std::string_view call : Words(calls, "\n")) {
      if (call.starts_with("flock") && call.ends_with("= 0"))
        is_locked = call.find("LOCK_EX") != std::string_view::npos;
      if (!call.starts_with("pwrite64")) continue;
      ASSERT_TRUE(is_locked) << call;
      ++writes_by_checkpoint[call.find("leitai.db>") != std::string_view::npos];
    }
  }
  EXPECT_GT(writes_by_checkpoint[false], 0);
  EXPECT_GT(writes_by_checkpoint[true], 0);
}

}  // namespace
}  // namespace leitai::test
