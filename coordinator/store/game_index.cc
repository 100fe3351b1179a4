// The store's index of games by players, result and reason.
#include <algorithm>
#include <numeric>

#include "coordinator/store/store.h"

namespace leitai {
namespace {

// Runs a statement for each of a unit's games, with the values of its row.
absl::Status ForEachRow(Database& database, const char* sql, JobId job, uint64_t unit,
                        const std::vector<GameFacets>& games) {
  uint64_t number = unit * games.size();
  for (const GameFacets& game : games) {
    RETURN_IF_ERROR(database.Run(
        sql, {job, game.first, game.second, int64_t{game.result}, game.reason, ++number}));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Store::IndexGames(const Attempt& attempt) {
  return ForEachRow(database_, "INSERT INTO games VALUES (?, ?, ?, ?, ?, ?)", attempt.job,
                    attempt.unit, attempt.games);
}

absl::Status Store::UnindexGames(JobId job, uint64_t unit) {
  std::vector<GameFacets> games;
  RETURN_IF_ERROR(VisitResult(job, unit, [&](const v1::StoredUnit& stored) {
    games = GameFacets::AllIn(stored.result());
  }));
  return ForEachRow(
      database_,
      "DELETE FROM games WHERE (job, first, second, result, reason, number) = (?, ?, ?, ?, ?, ?)",
      job, unit, games);
}

absl::StatusOr<std::optional<GameFacets>> Store::FacetsAfter(JobId job, const GameFacets& kind) {
  std::optional<GameFacets> next;
  // With ">" and no number, SQLite would walk through all the games of this kind.
  RETURN_IF_ERROR(database_.Run(
      "SELECT first, second, result, reason FROM games WHERE job = ? AND "
      "(first, second, result, reason, number) >= (?, ?, ?, ?, ?) "
      "ORDER BY first, second, result, reason LIMIT 1",
      {job, kind.first, kind.second, int64_t{kind.result}, kind.reason, int64_t{INT64_MAX}},
      [&](const Database::Row& row) {
        next = {row.Int(0), row.Int(1), static_cast<v1::GameResult>(row.Int(2)),
                std::string(row.Bytes(3))};
        return false;
      }));
  return next;
}

absl::StatusOr<std::vector<uint64_t>> Store::FindGames(JobId job, const GameQuery& query) {
  uint64_t lowest = query.lowest;
  uint64_t highest = query.highest;
  std::vector<uint64_t> found;
  if (lowest > highest || query.most == 0) return found;
  if (!query.is_wanted) {
    found.resize(std::min<uint64_t>(query.most, highest - lowest + 1));
    std::iota(found.begin(), found.end(), query.from_the_end ? highest + 1 - found.size() : lowest);
    return found;
  }
  const char* sql = query.from_the_end
                        ? "SELECT number FROM games WHERE (job, first, second, result, reason) = "
                          "(?, ?, ?, ?, ?) AND number BETWEEN ? AND ? ORDER BY number DESC LIMIT ?"
                        : "SELECT number FROM games WHERE (job, first, second, result, reason) = "
                          "(?, ?, ?, ?, ?) AND number BETWEEN ? AND ? ORDER BY number LIMIT ?";
  for (std::optional<GameFacets> kind = GameFacets{.first = -1};;) {
    ASSIGN_OR_RETURN(kind, FacetsAfter(job, *kind));
    if (!kind) return found;
    if (!query.is_wanted(*kind)) continue;
    ASSIGN_OR_RETURN(const std::vector<uint64_t> more,
                     Numbers(sql, {job, kind->first, kind->second, int64_t{kind->result},
                                   kind->reason, lowest, highest, uint64_t{query.most}}));
    found.insert(found.end(), more.begin(), more.end());
    std::ranges::sort(found);
    if (found.size() < query.most) continue;
    // Only games nearer than the farthest of these are still of use.
    if (query.from_the_end) {
      found.erase(found.begin(), found.end() - query.most);
      lowest = found.front();
    } else {
      found.resize(query.most);
      highest = found.back();
    }
  }
}

}  // namespace leitai
