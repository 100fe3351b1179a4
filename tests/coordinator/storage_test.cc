#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/text.h"
#include "coordinator/store/backup.h"
#include "coordinator/store/data_folder.h"
#include "coordinator/store/database.h"
#include "coordinator/store/schema.h"
#include "coordinator/store/seal.h"
#include "coordinator/store/store.h"
#include "tests/coordinator/dispatcher_fixture.h"

namespace leitai::test {
namespace {

class Storage : public DispatcherTest {
 protected:
  // A finished job, all of it in the database's own file.
  std::string FinishedDatabase() {
    Submit();
    const v1::WorkResponse leases = Join(1, 4).received;
    for (const v1::Lease& lease : leases.leases()) Deliver(1, lease);
    Must(RawDatabase().RunScript("PRAGMA wal_checkpoint(TRUNCATE)"));
    return Must(ReadFile(folder_.path() / kDatabaseFile, kMebibyte));
  }

  std::filesystem::path FolderWith(std::string_view database) const {
    Must(CreateFolders(scratch_.Path("other")));
    scratch_.Write("other/leitai.db", database);
    return scratch_.Path("other");
  }
};

TEST_F(Storage, LaterStepsKeepTheGamesAndOneThatFailsChangesNothing) {
  FinishedDatabase();
  std::vector<const char*> steps(AllMigrations().begin(), AllMigrations().end());
  steps.push_back("ALTER TABLE jobs ADD COLUMN owner TEXT");
  steps.push_back("DELETE FROM attempts; DELETE FROM no_such_table");
  Database database = RawDatabase();
  EXPECT_FALSE(Must(NeedsMigration(database)));
  EXPECT_THAT(ErrorOf(Migrate(database, steps)), HasSubstr("no_such_table"));
  EXPECT_EQ(Must(database.Number("PRAGMA user_version")), steps.size() - 1);
  steps.back() = "DELETE FROM totals";
  Must(Migrate(database, steps));
  EXPECT_FALSE(Must(NeedsMigration(database, steps)));
  EXPECT_EQ(Stored().games(), 8);
  EXPECT_THAT(ErrorOf(DataFolder::Open(folder_.path())), HasSubstr("use a newer Leitai"));
}

TEST_F(Storage, ADamagedDatabaseIsRefusedAndLeftAsItIs) {
  const std::string whole = FinishedDatabase();
  for (const std::string& bytes : {whole.substr(0, whole.size() / 2), std::string(5000, 'x')}) {
    const std::filesystem::path folder = FolderWith(bytes);
    EXPECT_THAT(ErrorOf(DataFolder::Open(folder)), HasSubstr("is damaged"));
    EXPECT_EQ(Must(ReadFile(folder / kDatabaseFile, kMebibyte)), bytes);
  }
}

TEST_F(Storage, OneChangedBitInAGameIsNoticedAndKeptOutOfABackup) {
  std::string bytes = FinishedDatabase();
  std::string moves;
  Must(store_.VisitAttempts(1, 2, [&](const v1::StoredUnit& unit) {
    moves = unit.result().games(0).moves().substr(0, 15);
    return false;
  }));
  for (size_t at = 0; (at = bytes.find(moves, at)) != std::string::npos;) bytes[at] ^= 1;
  EXPECT_THAT(ErrorOf(BackUp(FolderWith(bytes), scratch_.Path("copy"))),
              HasSubstr("unit 2 of job 1"));
  EXPECT_FALSE(std::filesystem::exists(scratch_.Path("copy")));
}

TEST_F(Storage, DamagedTotalsAreMadeAgainFromTheGames) {
  FinishedDatabase();
  const std::string before = Stored().DebugString();
  Must(RawDatabase().RunScript("UPDATE totals SET totals = substr(totals, 2)"));
  EXPECT_EQ(Stored().DebugString(), before);
}

TEST_F(Storage, APasswordThatFormat1StoredIsGoneFromTheFileAndTheJobIsWhole) {
  Must(CreateFolders(scratch_.Path("old")));
  const std::string url = "https://me:sesame@host/engine";
  {
    Database database = Must(Database::Open(scratch_.Path("old/leitai.db")));
    Must(Migrate(database, AllMigrations().first(1)));
    v1::JobSpec spec = MatchSpec();
    spec.mutable_engines(0)->mutable_program()->mutable_bundle()->set_repository(url);
    Must(database.Run("INSERT INTO jobs VALUES (1, 1, 0, ?, ?, 0, 0, ?, ?, NULL, '')",
                      {int64_t{v1::JOB_STATE_FAILED}, "cannot build " + url,
                       Database::Blob{Seal(spec)}, Database::Blob{Seal(v1::Incidents())}}));
    Must(database.Run("INSERT INTO notes VALUES (1, 1, ?)", {url + " has edits"}));
  }
  const DataFolder folder = Must(DataFolder::Open(scratch_.Path("old")));
  const StoredJob job = Must(Must(folder.Connect()).FindJob(1));
  EXPECT_EQ(job.spec.engines(0).program().bundle().repository(), "https://host/engine");
  EXPECT_EQ(job.error, "cannot build https://host/engine");
  EXPECT_THAT(Must(ReadFile(scratch_.Path("old/leitai.db"), kMebibyte)), Not(HasSubstr("sesame")));
}

TEST_F(Storage, TheIndexOfGamesLosesADiscardedUnitAndGainsItsReplacementOnce) {
  FinishedDatabase();
  const auto numbers = [&](std::string_view reason) {
    const auto is_wanted = [&](const GameFacets& game) { return game.reason.starts_with(reason); };
    return Must(store_.FindGames(1, {.highest = 8, .most = 8, .is_wanted = is_wanted}));
  };
  Must(RawDatabase().Run("UPDATE attempts SET worker = 'bad' WHERE unit = 1"));
  StoredJob job = Must(store_.FindJob(1));
  Must(store_.Discard(job, "bad"));
  EXPECT_THAT(numbers(""), ElementsAre(1, 2, 5, 6, 7, 8));
  const Attempt again{
      .job = 1, .unit = 1, .attempt = 99, .games = {{.reason = "five"}, {.reason = "crash"}}};
  Must(store_.AddAttempt(again));
  Must(store_.AddAttempt(again));
  EXPECT_THAT(numbers(""), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
  EXPECT_THAT(numbers("crash"), ElementsAre(4));
}

TEST_F(Storage, ARecordSentUnderAnotherWorkersLeaseDoesNotTakeThePlaceOfItsResult) {
  Submit();
  const v1::Lease lease = Join(1, 1).received.leases(0);
  Must(dispatcher_->quarantine().Impose("w2"));
  Join(2, 1);
  Deliver(2, lease);
  Deliver(1, lease);
  std::string worker;
  Must(store_.VisitResult(1, 0, [&](const v1::StoredUnit& unit) { worker = unit.worker(); }));
  EXPECT_EQ(worker, "w1");
}

TEST_F(Storage, ADeletedJobLeavesNoRow) {
  FinishedDatabase();
  Must(store_.DeleteJob(1));
  Must(store_.Purge());
  EXPECT_EQ(Must(RawDatabase().Number(
                "SELECT count(*) FROM (SELECT job FROM attempts UNION ALL SELECT job FROM totals "
                "UNION ALL SELECT job FROM games UNION ALL SELECT id FROM jobs UNION ALL SELECT id "
                "FROM deleted_jobs)")),
            0);
}

}  // namespace
}  // namespace leitai::test
