// A version has one id, which reports, exports and the reproducing command carry.
#include "tests/e2e/versions.h"

namespace leitai::test {
namespace {

class VersionIds : public VersionsTest {
 protected:
  void MakeRepository() const {
    WriteTiny("repo", "first");
    Script(R"(git config --global user.email t@example.org; git config --global user.name test
              git config --global protocol.file.allow always; git config --global init.defaultBranch main
              cd repo; git init -q; git add .; git commit -qm first)");
  }

  void Commit(const std::string& style, const std::string& subject) const {
    scratch_.Write("repo/style.txt", style);
    Script("cd repo; git commit -qam " + ShellWord(subject));
  }

  Json PlayRefs(const std::string& refs, const std::string& keys = "", int status = 0) const {
    return Ask(fmt::format("match 'tiny.py,git=repo,ref={}{}' --game gomoku --depth 2 --games 4",
                           refs, keys),
               status);
  }
};

TEST_F(VersionIds, AnIdFollowsFromContentsAndNotFromPathsLabelsOrConditions) {
  WriteTiny("a", "sharp");
  WriteTiny("b", "sharp");
  WriteTiny("c", "dull");
  Script("mv b/tiny.py b/renamed; cp c/style.txt net1; cp net1 net2; touch a/unread");
  const Json job = Ask(
      "match a/tiny.py b/renamed,name=label,depth=3 c/tiny.py a/tiny.py,arg=x a/tiny.py,env=X=1 "
      "a/tiny.py,X=1,Y=2 a/tiny.py,y=2,x=1,name=reordered a/tiny.py,file.Net=net1 "
      "a/tiny.py,file.Net=net2 "
      "classic classic,name=deeper,depth=1 classic,reach=1 --game gomoku --depth 2 --games 2 "
      "--gauntlet");
  std::vector<int> first_alike;
  for (int i = 0; i < std::ssize(job["engines"]); ++i) {
    first_alike.push_back(0);
    while (VersionOf(job, first_alike.back()) != VersionOf(job, i)) ++first_alike.back();
  }
  EXPECT_THAT(first_alike, ElementsAre(0, 0, 2, 3, 4, 5, 5, 7, 7, 9, 9, 11));
  int same_versions = 0;
  for (const Json& warning : job["warnings"])
    same_versions += warning.dump().find("are the same version") != std::string::npos ? 1 : 0;
  EXPECT_EQ(same_versions, 2) << job["warnings"];
  const Json renju = Ask("match a/tiny.py classic --rule renju --nodes 50 --games 2 --max-plies 8");
  EXPECT_EQ(VersionOf(renju, 0), VersionOf(job, 0));
  EXPECT_EQ(VersionOf(renju, 1), VersionOf(job, 9));
}

TEST_F(VersionIds, ThreeCommitsInTwoExportsAreThreePlayers) {
  MakeRepository();
  Commit("second", "Prefer \"sharp\" [lines]");
  const Json older = PlayRefs("{HEAD,HEAD~1}");
  Commit("third", "Search deeper");
  const Json newer = PlayRefs("{HEAD,HEAD~1}");
  EXPECT_EQ(VersionOf(newer, 1), VersionOf(older, 0));
  EXPECT_EQ(older["engines"][0]["subject"], "Prefer \"sharp\" [lines]");
  const std::string commit = newer["engines"][0]["commit"];
  for (const std::string format : {"pgn", "sgf"}) {
    Run("job export 1 --output older." + format);
    EXPECT_THAT(Run("job export 2 --format " + format),
                testing::AllOf(HasSubstr(VersionOf(newer)), HasSubstr(commit),
                               HasSubstr("Search deeper"), HasSubstr("depth=2")));
    Run("job export 2 --output newer." + format);
    std::map<std::string, int> games;
    std::set<std::string> names;
    for (const Json& player :
         Json(Ask(fmt::format("stats older.{0} newer.{0}", format))["standings"])) {
      games[player["version"]] = player["games"];
      names.insert(player["name"].get<std::string>());
    }
    EXPECT_EQ(games,
              (std::map<std::string, int>{
                  {VersionOf(older, 1), 4}, {VersionOf(older, 0), 8}, {VersionOf(newer, 0), 4}}));
    EXPECT_EQ(names.size(), 3);
  }
  for (const std::string format : {"markdown", "html", "junit"}) {
    EXPECT_THAT(Run("job report 2 --format " + format),
                testing::AllOf(HasSubstr(VersionOf(newer)), HasSubstr(commit.substr(0, 12)),
                               HasSubstr("Search deeper"), HasSubstr("depth 2")));
  }
}

TEST_F(VersionIds, StatsKeepsLimitsApartAndAVersionThatMetItselfByItsNames) {
  for (const std::string engines :
       {"classic,depth=1 runs", "classic,depth=2 runs", "patterns,name=a patterns,name=b"}) {
    const Json job = Ask("match --game gomoku --games 2 " + engines);
    Run("job export --output " + job["id"].dump() + ".pgn");
  }
  std::set<std::string> names;
  for (const Json& player : Json(Ask("stats 1.pgn 2.pgn 3.pgn")["standings"]))
    names.insert(player["name"].get<std::string>());
  const std::string id = VersionOf(Ask("job show 1"));
  EXPECT_THAT(names, ElementsAre("a", "b", "classic (" + id + " depth=1)",
                                 "classic (" + id + " depth=2)", "runs"));
}

TEST_F(VersionIds, TheWorkingTreeIsTrackedFilesAndThoseThatAreNotIgnored) {
  MakeRepository();
  scratch_.Write("repo/.git/info/exclude", "ignored\n");
  scratch_.Write("repo/ignored/object", "");
  const Json clean = PlayRefs("{WORKTREE,HEAD}");
  EXPECT_EQ(VersionOf(clean, 0), VersionOf(clean, 1));
  EXPECT_THAT(clean["warnings"].dump(), testing::AllOf(HasSubstr("are the same version"),
                                                       Not(HasSubstr("uncommitted work"))));
  EXPECT_THAT(PlayRefs("{HEAD,main}")["warnings"].dump(),
              testing::ContainsRegex("are the same version.*ref=WORKTREE"));
  Script("cd repo; rm style.txt; echo new >untracked");
  const Json edited = PlayRefs("{HEAD,WORKTREE}", ",build=test ! -e ignored && ls >>~/built");
  EXPECT_NE(VersionOf(edited, 0), VersionOf(edited, 1));
  EXPECT_EQ(edited["engines"][1]["commit"], nullptr);
  EXPECT_THAT(edited["warnings"].dump(), Not(HasSubstr("uncommitted")));
  EXPECT_EQ(Script("cat built"), "style.txt\ntiny.py\ntiny.py\nuntracked\n");
  EXPECT_EQ(Script("cd repo; git status --porcelain"), " D style.txt\n?? untracked\n");
}

TEST_F(VersionIds, SecretsThatLieAmongAnEnginesFilesAreNoPartOfIt) {
  MakeRepository();
  const std::string source = VersionOf(Play("tiny.py,git=repo"));
  const std::string folder = VersionOf(Play("tiny.py,dir=repo"));
  Run("token issue lab --role admin --output repo/lab.txt");
  scratch_.Write("repo/managed.token", "a-secret-of-another-kind\r\n");
  EXPECT_EQ(VersionOf(Play("tiny.py,dir=repo")), folder);
  EXPECT_EQ(VersionOf(Play("tiny.py,git=repo,ref=WORKTREE")), source);
  Script(
      "cd repo; git add .; git commit -qm careless; openssl genpkey -algorithm ed25519 >head.key");
  for (const std::string name : {".env", ".env.local", "ci/prod.env", "ci/.aws/credentials"})
    scratch_.Write("repo/" + name, "KEY=secret\n");
  EXPECT_EQ(VersionOf(Play("tiny.py,git=repo")), source);
  EXPECT_EQ(VersionOf(Play("tiny.py,git=repo,ref=WORKTREE")), source);
  Script("cd repo; git add head.key");
  EXPECT_NE(VersionOf(Play("tiny.py,git=repo,ref=WORKTREE")), source);
}

TEST_F(VersionIds, ALargeFileThatIsInTheWorkingTreeByOversightIsPointedOut) {
  MakeRepository();
  const auto warnings = [&] { return Play("tiny.py,git=repo,ref=WORKTREE")["warnings"].dump(); };
  Script("cd repo; truncate -s 17M samples.jsonl");
  EXPECT_THAT(warnings(), HasSubstr("'samples.jsonl' is large and untracked"));
  Script("cd repo; git add samples.jsonl");
  EXPECT_THAT(warnings(), Not(HasSubstr("untracked")));
}

TEST_F(VersionIds, AProgramThatReadsATokenIsToldToNameIt) {
  MakeRepository();
  scratch_.Write("repo/licence.token", "one-word\n");
  Script(
      "cd repo; printf '#!/bin/sh\\ncat licence.token >/dev/null\\nexec ./tiny.py\\n' >run; chmod "
      "+x run");
  EXPECT_THAT(
      Shell("leitai match --game gomoku repo/run runs --depth 1 --games 2"),
      testing::AllOf(testing::ContainsRegex("file=[^ ]*licence.token"), Not(HasSubstr("dir="))));
  EXPECT_EQ(Play("repo/run,file=repo/licence.token")["state"], "finished");
}

TEST_F(VersionIds, RatingsNameACommitByItsHashSinceRefsMove) {
  MakeRepository();
  Script("cd repo; git tag old; echo 1 >notes; git add .; git commit -qm notes");
  PlayRefs("{old,main}");
  const Json ratings = Ask("ratings");
  for (const Json& player : ratings["lists"].at(0)["standings"])
    EXPECT_EQ(player["name"], "tiny.py@" + player["commit"].get<std::string>().substr(0, 9));
  EXPECT_EQ(ratings["lists"][0]["standings"].size(), 2);
}

TEST_F(VersionIds, TheReproducingCommandPlaysTheVersionThatWasPlayedOrSaysThatItCannot) {
  MakeRepository();
  for (const std::string engine : {"repo/tiny.py", "python3,arg=repo/tiny.py", "tiny.py,dir=repo",
                                   "tiny.py,git=repo,ref=WORKTREE"}) {
    scratch_.Write("repo/style.txt", "as played");
    const Json job = Play(engine);
    const std::string line = ReproducingLine(job["id"].dump());
    EXPECT_EQ(VersionOf(Ask(line + " --data elsewhere")), VersionOf(job)) << line;
    std::filesystem::remove_all(scratch_.Path("elsewhere"));
    scratch_.Write("repo/style.txt", "edited since");
    const Json again = Ask(line);
    EXPECT_EQ(VersionOf(again), VersionOf(job)) << line;
    EXPECT_EQ(Moves(again), Moves(job)) << line;
    EXPECT_THAT(Run(line + " --data elsewhere", 2), HasSubstr("as version " + VersionOf(job)));
  }
}

TEST_F(VersionIds, ASubmoduleIsFoundByItsNameAlsoOnceItHasBeenRemoved) {
  MakeRepository();
  scratch_.Write("lib/value", "from the submodule");
  Script(R"(cd lib; git init -q; git add .; git commit -qm value
            cd ../repo; git submodule -q add ../lib plain; git submodule -q add --name my.library ../lib third/party
            git commit -qm 'Add them'; git checkout -qb lean; git rm -q plain third/party; git commit -qm 'Drop them')");
  const std::string build = ",build=cat plain/value third/party/value >>~/built; true";
  PlayRefs("{HEAD,main}", build);
  EXPECT_EQ(Script("cat built"), "from the submodulefrom the submodule");
  Script("cd repo; git checkout -q main; git submodule -q update --init");
  const Json whole = PlayRefs("{WORKTREE,main}", build);
  EXPECT_EQ(VersionOf(whole, 0), VersionOf(whole, 1));
}

TEST_F(VersionIds, AGitLfsPointerThatABuildOrAnEngineReadsIsAnErrorAndAnyOtherIsNot) {
  MakeRepository();
  const std::string pointer = "version https://git-lfs.github.com/spec/v1\n";
  scratch_.Write("repo/net", pointer);
  Script("cd repo; git add net");
  Commit("second", "Add a network");
  EXPECT_EQ(PlayRefs("{HEAD,HEAD~1}", ",build=true")["games"], 4);
  EXPECT_THAT(PlayRefs("{HEAD,HEAD~1}", ",build=cat net >embedded; true", 4)["error"].dump(),
              HasSubstr("needs net, which is a Git LFS pointer"));
  Commit(pointer, "Move the style to LFS");
  StartCoordinator();
  const Command worker = StartWorker("--allow-programs");
  EXPECT_THAT(Run(std::string("match tiny.py,git=repo,build=true") + kTerms + There(), 4),
              HasSubstr("style.txt, which is a Git LFS pointer"));
}

TEST_F(VersionIds, ABuildThatRemembersItsOwnFolderStillPlaysFromACopy) {
  MakeRepository();
  scratch_.Write("repo/build.sh",
                 "printf '#!/bin/sh\\necho more >>%s/style.txt; exec %s/tiny.py' $PWD $PWD >run; "
                 "chmod +x run");
  WriteTiny("plain", "firstmore\n");
  EXPECT_EQ(Moves(Play("run,git=repo,ref=WORKTREE,build=sh build.sh")),
            Moves(Play("plain/tiny.py")));
}

}  // namespace
}  // namespace leitai::test
