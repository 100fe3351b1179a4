#include "base/system/machine.h"

#include "base/backoff.h"
#include "base/system/address.h"
#include "tests/support/support.h"

namespace leitai::test {
namespace {

GroupLimits LimitsWith(const std::map<std::string, std::string>& files) {
  const Scratch root;
  for (const auto& [name, content] : files) {
    Must(CreateFolders(std::filesystem::path(root.Path(name)).parent_path()));
    root.Write(name, content);
  }
  return GroupLimits::Read(root.Path(""));
}

TEST(ControlGroups, TheTightestLimitAboveTheProcessCounts) {
  const GroupLimits limits =
      LimitsWith({{"proc/self/cgroup", "0::/pods/a:b/worker\n"},
                  {"sys/fs/cgroup/pods/cpu.max", "800000 100000\n"},
                  {"sys/fs/cgroup/pods/memory.max", "1024\n"},
                  {"sys/fs/cgroup/pods/a:b/cpu.max", "250000 100000\n"},
                  {"sys/fs/cgroup/pods/a:b/worker/cpu.max", "max 100000\n"}});
  EXPECT_EQ(limits.cores, 2.5);
  EXPECT_EQ(limits.memory_bytes, 1024);
}

TEST(ControlGroups, VersionOneIsReadEvenWhereAContainerHidesItsPath) {
  std::map<std::string, std::string> files = {
      {"proc/self/cgroup", "4:cpu,cpuacct:/docker/abc\n3:memory:/\n"},
      {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n"},
      {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "50000\n"}};
  EXPECT_EQ(LimitsWith(files).cores, std::nullopt);
  files["sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us"] = "150000\n";
  EXPECT_EQ(LimitsWith(files).cores, 3);
}

TEST(Addresses, OnlyLoopbackIsTakenForLoopback) {
  for (const auto& [text, loopback] : std::map<std::string, bool>{{"127.0.0.1:1", true},
                                                                  {"[::1]:1", true},
                                                                  {"localhost:1", true},
                                                                  {"0.0.0.0:1", false},
                                                                  {"[::]:1", false},
                                                                  {"127.0.0.1.example:1", false}}) {
    EXPECT_EQ(Must(HostAndPort::Parse(text)).is_loopback(), loopback) << text;
    EXPECT_EQ(Must(HostAndPort::Parse(text)).Text(), text);
  }
  for (const char* text : {"", "7464", ":1", "a:", "a:65536", "::1:1", "http://a:1"})
    EXPECT_THAT(ErrorOf(HostAndPort::Parse(text)), HasSubstr("HOST:PORT")) << text;
}

TEST(Backoff, GrowsToItsCapAndIsJittered) {
  Backoff backoff;
  EXPECT_LE(backoff.Next(), Backoff::kMinWait);
  for (int i = 0; i < 10; ++i) backoff.Next();
  std::set<Duration> pauses;
  for (int i = 0; i < 20; ++i) pauses.insert(backoff.Next());
  EXPECT_GT(pauses.size(), 10);
  EXPECT_GE(*pauses.begin(), Backoff::kMaxWait / 2);
  EXPECT_LE(*pauses.rbegin(), Backoff::kMaxWait);
}

}  // namespace
}  // namespace leitai::test
