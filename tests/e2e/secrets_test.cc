// Nothing leaks: not to reports, to other users, to the network, or to a job's programs.
#include <unistd.h>

#include "tests/e2e/namespaces.h"
#include "tests/e2e/versions.h"

namespace leitai::test {
namespace {

using ::testing::AllOf;

class Secrets : public VersionsTest {
 protected:
  // All that is shown of job 1 unasked.
  std::string Shown(const std::string& flags = "") const {
    std::string text;
    for (const std::string command :
         {"job list --json", "job show 1", "job show 1 --json", "job report 1",
          "job report 1 --format junit", "job report 1 --format html", "job export 1",
          "job export 1 --format jsonl"}) {
      text += Run(command + flags);
    }
    return text;
  }

  void CommitAll(const std::string& folder) const {
    Script("cd " + folder +
           "; git init -q; git add .; git -c user.name=t -c user.email=t@t commit -qm t; "
           "git update-server-info");
  }

  // The files and folders in these that some other user could reach and read.
  std::string OpenToOthers(const std::string& folders) const {
    return Script("find " + folders + " -type d ! -perm /011 -prune -o -type f -perm /044 -print");
  }
};

TEST_F(Secrets, APasswordInAGitUrlLogsInAndIsNeitherShownNorStored) {
  WriteTiny("repository", "");
  CommitAll("repository");
  const Command host(
      scratch_, "python3 " + SourcePath("tests/fakes/git_host.py").string() + " me:open@sesame");
  ASSERT_TRUE(Eventually([&] { return host.out().ends_with('\n'); })) << host.err();
  const auto engine = [&](const std::string& password, const std::string& more = "") {
    return fmt::format(
        "env -u http_proxy leitai match tiny.py,git=http://me:{}@127.0.0.1:{}/repository/.git{}{}",
        password, Trim(host.out()), more, kTerms);
  };
  std::string said = Shell(engine("open%40sesame"));
  EXPECT_THAT(said, HasSubstr("FINISHED"));
  for (const std::string& line : {engine("wrong-sesame"), engine("open%40sesame", ",ref=none"),
                                  engine("open%40sesame", ",oops")}) {
    said += Shell(line);
    EXPECT_THAT(Shell(line), HasSubstr("error: "));
  }
  EXPECT_THAT(said + Shown(), AllOf(HasSubstr("git=http://127.0.0.1:"), Not(HasSubstr("sesame"))));
  EXPECT_EQ(Shell("grep -rl sesame data"), "");
}

TEST_F(Secrets, VariablesReachThePlayersAndAnAdminWhoAsksAndNoOneElse) {
  StartCoordinator();
  Run("token issue eye --role reader --output reader" + There());
  const Command worker = StartWorker("--allow-programs");
  // It works only if it has the value, and is careless with it.
  const std::string engine = scratch_.WriteScript(
      "engine", "echo key $KEY >&2; case $KEY in open-*) exec fake_engine crash from=10; esac");
  const std::string said = Shell(
      fmt::format("leitai match '{}{},env=KEY={{open-sesame,open-barley}}' --depth 1 --games 2{}",
                  engine, WithFakeEngine(), There()));
  EXPECT_THAT(said, HasSubstr("engine,env=KEY#2"));
  EXPECT_THAT(said + Shown(There()), AllOf(HasSubstr("key $KEY"), Not(HasSubstr("sesame"))));
  EXPECT_EQ(Ask("job show 1 --show-env" + There())["engines"][0]["env"]["KEY"], "open-sesame");
  EXPECT_THAT(Run("job report 1 --show-env" + There()), HasSubstr("env=KEY=open-sesame"));
  EXPECT_THAT(Run("job show 1 --show-env --token-file reader" + There(), 4), HasSubstr("admin"));
  // The command in the report takes the values from the stored versions.
  EXPECT_EQ(VersionOf(Ask(ReproducingLine("1") + There()), 1), VersionOf(Ask("job show 1"), 1));
}

TEST_F(Secrets, AVariableWithoutAValueTakesTheCommandsOwn) {
  EXPECT_THAT(Run("match fake_engine,env=KEY random --depth 1", 2), HasSubstr("'KEY' is not set"));
  Shell("env KEY=open-sesame leitai match fake_engine,env=KEY random --depth 1 --games 2");
  EXPECT_EQ(Ask("job show 1 --show-env")["engines"][0]["env"]["KEY"], "open-sesame");
}

TEST_F(Secrets, DataAndCachesAreClosedToOtherUsersAlsoIfAnEarlierReleaseMadeThem) {
  StartCoordinator();
  WriteTiny("tiny", "a");
  const auto play = [&] {
    const Command worker = StartWorker("--allow-programs --cache mixed");
    Play("tiny/tiny.py,dir=tiny", There());
    Play("tiny/tiny.py,dir=tiny");
  };
  scratch_.Write("mixed/notes.txt", "This folder is not Leitai's alone.");
  play();
  EXPECT_EQ(OpenToOthers("data .cache/leitai mixed"), "mixed/notes.txt\n");
  Script("chmod -R go+rX data .cache mixed");
  play();
  EXPECT_EQ(OpenToOthers("data .cache/leitai mixed"), "mixed/notes.txt\n");
}

TEST_F(Secrets, TheDashboardOnLoopbackIsForItsOwnerAndOthersGetOnlyMetricsAndHealth) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can act as two other users";
  Script("chmod 755 .; cp $(command -v leitai) .; install -d -o 1001 theirs");
  const std::string as = "setpriv --regid 65534 --clear-groups --reuid ";
  for (const std::string host : {"127.0.0.1", "[::1]"}) {
    if (host == "[::1]" && Shell("cat /proc/net/if_inet6").find(" lo") == std::string::npos)
      continue;
    Command coordinator(
        scratch_, fmt::format("{}1001 ./leitai coordinator --data theirs --listen 0 --http '{}:0'",
                              as, host));
    ASSERT_TRUE(Eventually([&] { return coordinator.out().ends_with('\n'); })) << coordinator.err();
    const std::string said = coordinator.out();
    const auto status = [&](const std::string& user, const std::string& path) {
      return Shell(fmt::format("{}{} curl -gs --noproxy '*' -o /dev/null -w '%{{http_code}}' {}{}",
                               as, user, Words(said)[1], path));
    };
    EXPECT_EQ(status("1001", "/api/v1/jobs"), "200");
    EXPECT_EQ(status("0", "/api/v1/jobs"), "200");
    for (const char* path : {"/api/v1/jobs", "/api/v1/jobs/1/games", "/api/v1/workers"})
      EXPECT_EQ(status("1002", path), "401");
    for (const char* path : {"/metrics", "/healthz", "/"}) EXPECT_EQ(status("1002", path), "200");
    // The link went into a file that all can read.
    const std::string link(Words(said)[3]);
    const std::string sign_in =
        fmt::format(R"(/api/v1/sign-in -d '{{"secret": "{}"}}')", link.substr(link.rfind('=') + 1));
    EXPECT_EQ(status("1002", sign_in), "401");
    EXPECT_EQ(status("1001", sign_in), "200");
    EXPECT_THAT(Shell(as + "1002 cat theirs/leitai.db"), HasSubstr("Permission denied"));
  }
}

class Network : public Secrets {
 protected:
  void Listen(const std::string& flags) {
    coordinator_.reset();
    coordinator_.emplace(network_.Start("leitai coordinator --listen 0.0.0.0:7464 " + flags));
    ASSERT_TRUE(Eventually([&] { return coordinator_->out().ends_with('\n'); }))
        << coordinator_->err();
  }

  std::string List(const std::string& flags, int status = 0) const {
    return network_.Run("leitai job list --coordinator 192.0.2.1:7464 " + flags, status);
  }

  // It has one address that is not loopback's, and leads nowhere.
  const Namespaces network_{
      scratch_, "n", "PATH=$PATH:/usr/sbin; ip link set lo up; ip address add 192.0.2.1/32 dev lo"};
};

TEST_F(Network, AWorkerJoinsOverTlsWithAnAddressAndATokenAlone) {
  Run("token issue lab --role worker --output lab");
  Listen("--http 192.0.2.1:7465");
  const Command worker = network_.Start(
      "leitai worker --coordinator 192.0.2.1:7464 --token-file lab --allow-programs --data none");
  for (const std::string host : {"192.0.2.1", "127.0.0.1"}) {
    network_.Run(
        "leitai match fake_engine random --depth 1 --games 2 --token-file data/admin.token "
        "--coordinator " +
        host + ":7464");
  }
  EXPECT_EQ(network_.Run("curl -s --noproxy '*' --cacert data/coordinator.crt --connect-to "
                         "::192.0.2.1: https://localhost:7465/healthz"),
            "ok\n");
  List("--token-file data/admin.token --insecure", 4);
}

TEST_F(Network, ATokenGoesToNoServerThatLacksTlsOrTheCertificateThatItNames) {
  Run("token issue lab --role admin --output lab");
  Script("cp -r data twin; rm twin/coordinator.*; cut -d . -f 1 lab >bare");
  Listen("--data twin");
  List("--token-file lab", 4);
  List("--token-file bare --tls-ca twin/coordinator.crt");
  Listen("--insecure");
  for (const std::string token : {"lab", "bare"}) {
    EXPECT_THAT(List("--token-file " + token, 4), HasSubstr("--insecure"));
    List("--insecure --token-file " + token);
  }
}

TEST_F(Network, TokensOfAnEarlierReleaseKeepTheirSecretsAndGainTheFingerprint) {
  scratch_.Write("old", "0123456789abcdef0123456789abcdef\n");
  Script("mkdir data; cp old data/admin.token");
  Listen("");
  List("--token-file data/admin.token");
  List("--token-file old --tls-ca data/coordinator.crt");
}

class Confined : public Secrets {
 protected:
  // Each line of `tries` is a command. The result has the number of each one that succeeded.
  static std::string Probe(const std::vector<std::string>& tries) {
    std::string script = "printf succeeded:";
    for (size_t i = 0; i < tries.size(); ++i)
      script += fmt::format("; if ({}) >/dev/null 2>&1; then printf ' {}'; fi", tries[i], i);
    return "[ -z \"$TOP\" ] || { " + script + "; echo .; }";
  }

  // Only the first is allowed. $TOP is set on the worker alone.
  const std::string probe_ =
      Probe({"echo x >own && echo x >$TMPDIR/x && cat own /etc/passwd", "cat $TOP/copy",
             "cat $TOP/data/admin.token", "cat $TOP/data/leitai.db", "ls $TOP/data/locks",
             "cat $TOP/private.txt", "grep -q UNPASSE[D] /proc/*/environ",
             "cat /proc/1/root$TOP/copy", "cat $TOP/tools/spare.token"});

  Command StartWatchedWorker(const std::string& flags, const std::string& before = "") const {
    scratch_.Write("private.txt", "secret");
    Script("cp data/worker.token copy; mkdir -p tools; cp copy tools/spare.token");
    const std::string script = fmt::format(
        "export TOP=$PWD UNPASSED=secret PATH=$PWD/tools:$PATH; {} leitai worker --slots 1 --data "
        "none "
        "--token-file copy --cache cache --allow-programs --exit-when-idle 20s --pass-env "
        "TOP {}{} & wait",
        before, flags, There());
    return {scratch_, "unshare -rpf --kill-child --mount-proc sh -c " + ShellWord(script)};
  }

  // What the script prints on standard error before it becomes an engine that forfeits.
  std::string SeenByEngine(const std::string& script) const {
    // Far from the other files, since to want one that lay near it would fail the job.
    const std::string engine =
        scratch_.WriteScript("far/from/the/rest/run",
                             fmt::format("{{ {}; }} >&2; exec fake_engine crash from=10", script));
    Run("match " + engine + WithFakeEngine() + ",proto=uci random --depth 1 --games 2" + There());
    return Games(There())[0]["stderr"];
  }
};

TEST_F(Confined, AProgramReadsNoTokenNoDataAndNoAncestorsEnvironment) {
  StartCoordinator();
  const Command worker = StartWatchedWorker("");
  EXPECT_THAT(SeenByEngine(probe_), HasSubstr("succeeded: 0."));
}

TEST_F(Confined, ABuildReadsNoneEitherAndChangesNoOtherVersionsFiles) {
  StartCoordinator("--unfit-wait 0s");
  const Command worker = StartWatchedWorker("");
  Play(WriteTiny("other", "a"), There());
  const std::string before = Script("cat cache/*/content | cksum");
  const std::string targets = Script("ls $PWD/cache/*/content | tr '\\n' ' '");
  scratch_.Write(
      "repository/build.sh",
      probe_ + fmt::format("\nfor f in {}; do echo x >>$f; rm -f $f; done 2>/dev/null; exit 1",
                           targets));
  CommitAll("repository");
  EXPECT_THAT(Run("match 'engine,git=repository,build=sh build.sh' random --depth 1" + There(), 4),
              HasSubstr("succeeded: 0."));
  EXPECT_EQ(Script("cat cache/*/content | cksum"), before);
}

TEST_F(Confined, AJobCannotNameASecretAsAFileThatEachMachineProvides) {
  StartCoordinator("--unfit-wait 0s");
  const Command worker = StartWatchedWorker("");
  EXPECT_THAT(Run("match fake_engine,run.provided=data random --depth 1" + There(), 4),
              HasSubstr("holds secrets"));
}

TEST_F(Confined, WithoutLandlockAWorkerRefusesProgramsUntilItIsToldOtherwise) {
  StartCoordinator();
  const std::string no_landlock =
      "strace -qq -o /dev/null -e inject=landlock_create_ruleset:error=ENOSYS";
  {
    const Command worker = StartWatchedWorker("", no_landlock);
    Run("match fake_engine random --depth 1 --games 2 --detach" + There());
    AwaitText("waiting", "no Landlock; start it with --sandbox, or with --unconfined");
    EXPECT_EQ(Ask("match patterns runs --games 2" + There())["games"], 2);
  }
  const Command worker = StartWatchedWorker("--unconfined", no_landlock);
  EXPECT_EQ(Ask("job watch 1" + There())["games"], 2);
}

TEST_F(Confined, TheSandboxPutsNoVariableOnACommandLine) {
  StartCoordinator();
  const Command worker(scratch_,
                       "sh -c 'export WORD=$(echo c2VzYW1l | base64 -d); exec leitai worker "
                       "--allow-programs --sandbox --pass-env WORD" +
                           There() + "'");
  EXPECT_THAT(SeenByEngine("echo ${#WORD} letters, $(grep -c ses[a]me /proc/1/cmdline) shown"),
              HasSubstr("6 letters, 0 shown"));
}

}  // namespace
}  // namespace leitai::test
