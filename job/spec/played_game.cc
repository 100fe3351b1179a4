#include "job/spec/played_game.h"

#include <memory>
#include <utility>

#include "base/status.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "engine/game/types.h"
#include "leitai/v1/record.pb.h"

namespace leitai {

absl::StatusOr<PlayedGame> PlayedGame::Read(const Game& game, const v1::GameRecord& record) {
  PlayedGame played;
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> whole,
                   game.Open({record.fen(), record.moves()}));
  ASSIGN_OR_RETURN(played.position, game.Start(record.fen()));
  for (const Move move : whole->moves()) {
    if (std::cmp_less(played.position->plies(), record.opening_plies())) {
      played.position->Play(move);
    } else {
      played.moves.push_back(move);
    }
  }
  return played;
}

}  // namespace leitai
