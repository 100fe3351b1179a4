// Who may do what.
#include "tests/e2e/harness.h"
#include "tests/e2e/relay.h"

namespace leitai::test {
namespace {

class Security : public EndToEnd {
 protected:
  void MakeCertificate(const std::string& name) const {
    Shell(
        fmt::format("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 "
                    "-subj /CN=leitai "
                    "-addext subjectAltName=IP:127.0.0.1 -keyout {0}.key -out {0}.crt",
                    name));
  }

  // What a script prints before it becomes an engine, on a worker started by this line of shell.
  std::string SeenByEngine(const std::string& worker_line, const std::string& script,
                           const std::string& pairs = "") {
    StartCoordinator();
    const Command worker(scratch_, worker_line + " --slots 1 --allow-programs" + There());
    Must(CreateFolders(scratch_.Path("engine")));
    std::filesystem::copy_file(BuiltPath("tests/fake_engine"), scratch_.Path("engine/fake"));
    // A forfeit keeps its standard error.
    scratch_.WriteScript("engine/run", fmt::format("{{ {}; }} >&2; exec ./fake crash", script));
    Run(fmt::format("match engine/run,dir=engine,proto=uci{} random --depth 1 --games 2{}", pairs,
                    There()));
    return Games(There())[0]["stderr"];
  }
};

TEST_F(Security, AReaderReadsAWorkerPlaysAndNeitherDoesMore) {
  Run("match patterns runs --games 2");
  StartCoordinator();
  Run("token issue eye --role reader --output reader" + There());
  Run("token issue hand --role worker --output worker" + There());
  const std::vector<std::string> reads = {"job list", "job show 1", "job watch 1", "job export 1",
                                          "workers"};
  for (const std::string& command : reads) {
    Run(command + " --token-file reader" + There());
    EXPECT_THAT(Run(command + " --token-file worker" + There(), 4), HasSubstr("a worker's token"));
  }
  for (const std::string command :
       {"match patterns runs", "match fake_engine random --depth 1", "job pause 1", "job resume 1",
        "job cancel 1", "job delete 1", "job extend 1 --games 2", "job set 1 --share 2",
        "job discard 1 --worker local-1", "workers quarantine a", "workers release a", "token list",
        "token issue x --role admin", "token revoke eye"}) {
    for (const char* role : {"reader", "worker"}) {
      EXPECT_THAT(Run(fmt::format("{} --token-file {}{}", command, role, There()), 4),
                  HasSubstr(fmt::format("a {}'s token", role)));
    }
  }
  EXPECT_THAT(Run("worker --token-file reader" + There(), 4), HasSubstr("a reader's token"));
}

TEST_F(Security, RevokingATokenEndsItsStreamsAndNoTokenIsShownOrKept) {
  StartCoordinator("--verbose");
  const std::string secret = Ask("token issue lab --role worker")["token"];
  scratch_.Write("lab", secret);
  Command worker = Start("worker --verbose --token-file lab" + There());
  AwaitWorkers([](const Json& all) { return all.size() == 1 && all[0]["token_name"] == "lab"; });
  const std::string shown =
      Run("token list") + Run("workers --json") + Shell("sqlite3 data/leitai.db .dump");
  Run("token revoke lab");
  EXPECT_EQ(worker.Wait(), 4);
  EXPECT_THAT(worker.err(), HasSubstr("revoked"));
  EXPECT_THAT(shown + worker.err() + coordinator_->err(), Not(HasSubstr(secret)));

  std::filesystem::copy_file(scratch_.Path("data/admin.token"), scratch_.Path("old"));
  Run("token revoke admin" + There());
  Run("job list --token-file old" + There(), 4);
  Run("job list" + There());
}

TEST_F(Security, ProvidedTokensServeBesideTheFoldersOwnUnlessTheyAreWeak) {
  Must(CreateFolders(scratch_.Path("secrets")));
  scratch_.Write("secrets/reader.token", "short");
  EXPECT_THAT(Run("coordinator --listen 127.0.0.1:0 --token-dir secrets", 2),
              HasSubstr("16 characters"));
  scratch_.Write("secrets/reader.token", "long-enough-to-be-a-token\r\n");
  StartCoordinator("--token-dir secrets");
  Run("job list --token-file secrets/reader.token" + There());
  EXPECT_THAT(Run("token revoke provided/reader", 2), HasSubstr("remove the file"));
  scratch_.Write("secrets/old", "long-enough-to-be-a-token");
  scratch_.Write("secrets/reader.token", "");
  EXPECT_THAT(Run("job list --token-file secrets/old" + There(), 4), HasSubstr("revoked"));
  Run("token revoke worker");
  EXPECT_THAT(coordinator_->err(), HasSubstr("gives no token"));
}

TEST_F(Security, WithTlsOnlyThoseWhoTrustTheCertificateConnect) {
  MakeCertificate("ours");
  MakeCertificate("other");
  EXPECT_THAT(Run("coordinator --tls-cert ours.crt --tls-key other.key", 2),
              HasSubstr("is not the key"));
  StartCoordinator("--tls-cert ours.crt --tls-key ours.key --http 127.0.0.1:0");
  Command plain = Start("job list" + There());
  Command doubting = Start("job list --tls-ca other.crt" + There());
  const Command worker = StartWorker("--tls-ca ours.crt --allow-programs");
  EXPECT_EQ(
      Ask("match fake_engine random --depth 1 --games 2 --tls-ca ours.crt" + There())["games"], 2);
  const std::string said = coordinator_->out();
  EXPECT_EQ(
      Shell(fmt::format("curl -s --noproxy '*' --cacert ours.crt {}/healthz", Words(said)[1])),
      "ok\n");
  EXPECT_EQ(plain.Wait(), 4);
  EXPECT_THAT(plain.err(), HasSubstr("--tls-ca"));
  EXPECT_EQ(doubting.Wait(), 4);
}

TEST_F(Security, ConnectionsAndUploadsBeyondTheLimitsAreRefused) {
  StartCoordinator("--max-connections 2 --max-upload 1MB");
  {
    const int port = Must(HostAndPort::Parse(address_)).port;
    const std::array<Descriptor, 3> idle = {ConnectToLoopback(port), ConnectToLoopback(port),
                                            ConnectToLoopback(port)};
    char byte = 0;
    EXPECT_EQ(recv(idle[2].get(), &byte, 1, 0), 0);
    EXPECT_THAT(Run("workers"), HasSubstr("0 workers"));
  }
  scratch_.Write("net", std::string(2 * kMebibyte, 'x'));
  const std::string engine = scratch_.WriteScript("engine", "exec fake_engine") + WithFakeEngine();
  EXPECT_THAT(Run("match " + engine + ",file=net random --depth 1" + There(), 2),
              HasSubstr("--max-upload"));
  EXPECT_THAT(coordinator_->err(), HasSubstr("--max-connections"));
}

TEST_F(Security, InTheSandboxABuildSeesNoTokenAndWritesOnlyItsOwnFolder) {
  scratch_.WriteScript("engine.sh", "cat seen >&2");
  Shell(
      "sh -c 'git init -q && git add engine.sh && git -c user.name=t -c user.email=t@t commit -qm "
      "t'");
  StartCoordinator();
  const Command worker = StartWorker("--sandbox --allow-programs");
  const std::string build =
      fmt::format("cp engine.sh engine; echo token=$(cat {}). >seen; touch {}; true",
                  scratch_.Path("data/worker.token"), scratch_.Path("escaped"));
  EXPECT_THAT(Run("match " + ShellWord("engine,git=.,proto=uci,build=" + build) +
                      " random --depth 1" + There(),
                  4),
              HasSubstr("token=."));
  EXPECT_FALSE(std::filesystem::exists(scratch_.Path("escaped")));
}

TEST_F(Security, AProgramGetsACleanEnvironmentAndAMemoryLimit) {
  if (kSanitized) GTEST_SKIP() << "a sanitized engine cannot start under any limit";
  const std::string seen = SeenByEngine(
      "env LEITAI_TOKEN=$(cat data/worker.token) CLOUD_KEY=secret WANTED=yes leitai worker "
      "--pass-env WANTED,LEITAI_TOKEN --memory-limit 512MB",
      "echo token=$LEITAI_TOKEN key=$CLOUD_KEY wanted=$WANTED own=$OWN memory=$(ulimit -d).",
      ",env=OWN=mine");
  EXPECT_THAT(seen, HasSubstr("token= key= wanted=yes own=mine memory=524288."));
}

TEST_F(Security, InTheSandboxAProgramSeesNoTokenNoNetworkAndWritesOnlyItsOwnCopy) {
  const std::string seen = SeenByEngine(
      fmt::format("env TOKEN={} SUFFIX=-by-worker leitai worker --sandbox --pass-env TOKEN,SUFFIX",
                  scratch_.Path("data/worker.token")),
      fmt::format(
          "echo token=$(cat ${{TOKEN:-/dev/null}} 2>/dev/null) links=$(grep -c : /proc/net/dev) "
          "earlier=$(ls x 2>/dev/null) wrote=$(touch x && echo yes).; touch {}$SUFFIX",
          scratch_.Path("escaped")));
  EXPECT_THAT(seen, HasSubstr("token= links=1 earlier= wrote=yes."));
  EXPECT_FALSE(std::filesystem::exists(scratch_.Path("escaped-by-worker")));
}

}  // namespace
}  // namespace leitai::test
