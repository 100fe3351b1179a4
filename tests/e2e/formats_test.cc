// Data folders of each released format, which every later Leitai must open whole. A folder under
// tests/data/formats never changes: it holds a database, and what was printed of it at the time.
#include "tests/e2e/harness.h"

namespace leitai::test {
namespace {

// Later releases may add keys.
void ExpectToHold(const Json& now, const Json& then, const std::string& place) {
  if (then.is_structured()) {
    ASSERT_TRUE(then.is_object() || now.size() == then.size()) << place;
    for (const auto& [key, value] : then.items()) {
      ASSERT_TRUE(then.is_array() || now.contains(key)) << place << "." << key;
      ExpectToHold(then.is_array() ? now[std::stoi(key)] : now[key], value,
                   fmt::format("{}.{}", place, key));
    }
  } else if (then.is_number_float() && now.is_number()) {
    EXPECT_NEAR(now, then, 1e-9 * std::max(1.0, std::abs(then.get<double>()))) << place;
  } else {
    EXPECT_EQ(now, then) << place;
  }
}

class StoredFormats : public EndToEnd {};

TEST_F(StoredFormats, TheFirstGivesTheSameReportsAndGamesAndItsJobsGoOn) {
  std::filesystem::copy(SourcePath("tests/data/formats/1"), scratch_.Path("data"),
                        std::filesystem::copy_options::recursive);
  const Json then = Json::parse(Must(ReadFile(scratch_.Path("data/printed.json"), kMebibyte)));
  ASSERT_THAT(then["jobs"], Not(IsEmpty()));
  for (const bool from_the_games : {false, true}) {
    if (from_the_games) {
      EXPECT_EQ(Shell("sqlite3 data/leitai.db 'DELETE FROM totals'"), "");
    }
    for (const Json& job : then["jobs"])
      ExpectToHold(Ask("job show " + job["id"].dump()), job, "job " + job["id"].dump());
  }
  for (const auto& [id, games] : then["games"].items())
    ExpectToHold(Games(id + " --all"), games, "games of " + id);
  EXPECT_THAT(Run("token list"), HasSubstr("grafana"));
  EXPECT_THAT(Run("workers"), HasSubstr("quarantined"));
  EXPECT_EQ(Ask("job extend 1 --games 4")["games"], 12);
}

}  // namespace
}  // namespace leitai::test
