#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/status.h"
#include "engine/formats/record.h"
#include "engine/game/game.h"
#include "engine/game/types.h"
#include "job/games/imported_players.h"
#include "job/stats/elo.h"
#include "leitai/store/v1/tally.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

// Rates games that were played elsewhere, as a tournament's are rated. Two games are a pair if they
// have the same opening with the sides swapped. A game's opening is its start and the moves that
// are marked as the opening's; games that show none are taken to be independent.
class ImportedGames {
 public:
  // `board` is the referee's verdict after the last move.
  absl::Status Add(const Game& game, const Record& record, const Outcome& board);

  // Those with a result.
  int64_t count() const { return count_; }

  // Call it once, after the last game.
  absl::StatusOr<v1::TournamentReport> Report(std::vector<v1::Remark>& warnings);

 private:
  struct Played {
    int first;
    int second;
    Result result;
    // A hash; 0 if the record shows no opening.
    uint64_t opening;
    // A hash of the moves and the result; 0 if the moves do not show how the game went.
    uint64_t moves;
  };

  struct Tally {
    v1::Score score;
    Pentanomial pairs{};
    int64_t singles = 0;
    // By their numbers.
    std::map<int, Cluster> clusters;
    std::unordered_set<uint64_t> openings;
    bool reuses_openings = false;
  };

  // Gives the games to their players, pairs them and counts them. Gives how many have no pair.
  int64_t CountGames(const std::vector<int>& players_by_number);
  // One game, or a pair.
  void AddSample(const std::vector<Played>& games);
  static v1::EloEstimate EstimateOf(const Tally& tally, std::span<const Cluster> clusters);
  void Warn(int64_t unpaired, std::vector<v1::Remark>& warnings) const;

  std::string title_;
  ImportedPlayers players_;
  // Both go by the numbers that `players_` gave, since who is who is known only at the end.
  std::vector<store::v1::EngineTally> engines_;
  std::vector<Played> games_;
  // By the two engines, the lower number first.
  std::map<std::pair<int, int>, Tally> tallies_;
  std::unordered_map<uint64_t, uint64_t> opening_numbers_;
  uint64_t next_opening_number_ = 0;
  std::unordered_set<uint64_t> samples_seen_;
  v1::TournamentReport report_;
  int64_t count_ = 0;
  int64_t unrated_ = 0;
};

}  // namespace leitai
