#pragma once

#include <vector>

#include "engine/game/engine.h"
#include "engine/gomoku/position.h"
#include "engine/gomoku/runs.h"
#include "engine/search/move_list.h"

namespace leitai::gomoku {

// Gomoku as the `classic` engine's search sees it: the cells near the stones, and the worth of each
// side's runs, kept up to date line by line.
class ClassicTree {
 public:
  using Moves = MoveList<size_t{kMaxSize} * kMaxSize>;
  static constexpr int kMoveIndexes = kPointCodes;

  struct Options {
    explicit Options(const Settings& settings)
        : weights(settings), reach(settings.Get("reach")), tempo(settings.Get("tempo")) {}

    RunWeights weights;
    int reach;
    int tempo;
  };

  ClassicTree(const Position& position, const Options& options);

  Side turn() const { return board_.turn(); }
  void Generate(Moves& moves) const;
  void Make(Move point);
  void Undo();
  Result Verdict() const { return steps_.back().result; }
  int Evaluate() const;
  static int CapturedValue(Move /*point*/) { return 0; }
  static int Index(Move point) { return Code(point); }

 private:
  struct Step {
    Move point;
    Result result;
    std::array<int64_t, 2> worth;
  };

  int64_t WorthOf(const Line& line) const;

  Board board_;
  Rule rule_;
  Options options_;
  // The first stands for the root.
  std::vector<Step> steps_;
};

// Alpha-beta over the worth of runs.
EngineType ClassicType();

}  // namespace leitai::gomoku
