#pragma once

#include <array>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "engine/formats/record.h"

namespace leitai {

// Works out who the players of imported games are. Where records give versions, a player is a
// version under its limits, whatever each record calls it. Otherwise a player is a name.
class ImportedPlayers {
 public:
  static constexpr size_t kMaxPlayers = 100'000;

  struct Player {
    // Unique among the players.
    std::string name;
    std::string version;
  };

  // Gives a number for each side, which is the same for the same name, version and limits.
  absl::StatusOr<std::array<int, 2>> Add(const Record& record);

  // Gives the players in the order in which they came, and sets the player of each number.
  std::vector<Player> Resolve(std::vector<int>& players_by_number) const;

 private:
  static constexpr size_t kShownCommitLength = 12;

  // A version's id and its limits; both are empty for a record that has no id.
  using Version = std::pair<std::string, std::string>;

  struct Entry {
    std::string name;
    Version version;
    std::string commit;
  };

  std::vector<Entry> entries_;
  std::map<std::pair<std::string, Version>, int> numbers_;
  // Those that played themselves under two names, which are then what tells the players apart.
  std::set<Version> met_themselves_;
};

}  // namespace leitai
