#pragma once

#include <array>
#include <vector>

#include "engine/game/engine.h"
#include "engine/gomoku/board.h"

namespace leitai::gomoku {

// What a run of two to four stones is worth, by its open ends. `runs` and `classic` share it.
class RunWeights {
 public:
  static std::vector<SettingSpec> Specs();

  // The setting that weighs a run; empty if none does.
  static std::string_view NameOf(const Run& run, const Line& line);

  explicit RunWeights(const Settings& settings);

  // 0 for any other run.
  int Of(const Run& run, const Line& line) const {
    return run.length() < 5 ? table_[run.length()][run.OpenEnds(line)] : 0;
  }

 private:
  std::array<std::array<int, 3>, 5> table_{};
};

// Weighs cells by the runs that a stone would join. Its play is fixed: see docs/builtin.md.
EngineType RunsType();

}  // namespace leitai::gomoku
