// What the tests of engines' versions share.
#pragma once

#include "tests/e2e/harness.h"

namespace leitai::test {

class VersionsTest : public EndToEnd {
 protected:
  // With a repeatable engine, these give the same games each time.
  static constexpr const char* kTerms = " runs --game gomoku --depth 2 --games 4 --seed 1";

  // Puts the tiny Python engine in a folder, with a style.txt if `style` is not empty.
  std::string WriteTiny(const std::string& folder, const std::string& style) const {
    if (!style.empty()) scratch_.Write(folder + "/style.txt", style);
    const std::string path = scratch_.WriteScript(folder + "/tiny.py", "");
    scratch_.Write(folder + "/tiny.py",
                   Must(ReadFile(SourcePath("tests/fakes/tiny_engine.py"), kMebibyte)));
    return path;
  }

  // Runs a script that must succeed, and gives its standard output.
  std::string Script(const std::string& script) const {
    Command command(scratch_, "sh -ec " + ShellWord(script));
    EXPECT_EQ(command.Wait(), 0) << script << command.err();
    return command.out();
  }

  Json Play(const std::string& engine, const std::string& flags = "") const {
    return Ask("match " + ShellWord(engine) + kTerms + flags);
  }

  // The moves of each game, none of which may be a forfeit.
  std::vector<std::string> Moves(const Json& job, const std::string& flags = "") const {
    std::vector<std::string> moves;
    for (const Json& game : Games(job["id"].dump() + flags)) {
      EXPECT_EQ(game["detail"], nullptr) << game["stderr"];
      moves.push_back(game["moves"].dump());
    }
    EXPECT_THAT(moves, Not(IsEmpty()));
    return moves;
  }

  static std::string VersionOf(const Json& job, int engine = 0) {
    return job["engines"][engine]["version"];
  }

  // The last parts of the paths of the first engine's files.
  static std::vector<std::string> FileNames(const Json& job) {
    std::vector<std::string> names;
    for (const Json& file : job["engines"][0]["files"])
      names.push_back(std::filesystem::path(file["path"].get<std::string>()).filename());
    return names;
  }

  // A worker with a cache of its own, in whose mount namespace the folder is empty.
  Command StartBlindWorker(const std::string& folder, const std::string& flags = "") const {
    const std::string script = fmt::format(
        "mount -t tmpfs none {} && exec leitai worker --slots 1 --allow-programs --cache "
        "blind-cache {}{}",
        folder, flags, There());
    return {scratch_, "unshare -rm sh -c " + ShellWord(script)};
  }
};

}  // namespace leitai::test
