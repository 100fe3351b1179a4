#include "engine/gomoku/classic.h"

#include <algorithm>

#include "engine/gomoku/searching.h"
#include "engine/search/search.h"

namespace leitai::gomoku {
namespace {

class ClassicEngine final : public Engine {
 public:
  explicit ClassicEngine(const Settings& settings)
      : options_(settings), search_({.history = settings.On("history")}) {}

  void NewGame(uint64_t /*seed*/) override {}

  Thought Think(const leitai::Position& position, const Limits& limits,
                const SearchControl& control) override {
    if (position.outcome().over()) return FinalThought(position);
    ClassicTree tree(Position::Of(position), options_);
    return search_.Run(tree, limits, control);
  }

 private:
  ClassicTree::Options options_;
  Search<ClassicTree> search_;
};

// Calls `visit(run)` for each run of two or more.
template <typename Visitor>
void ForEachRun(const Line& line, Visitor visit) {
  for (uint32_t starts = line.own & line.own >> 1 & ~(line.own << 1); starts != 0;
       starts &= starts - 1) {
    visit(Run::Through(line, std::countr_zero(starts)));
  }
}

LinearForm ClassicForm(const Position& position, const Settings& settings) {
  const Board& board = position.board();
  LinearForm form{.quiet = !position.HasFour()};
  for (const Side side : kSides) {
    const double share = side == board.turn() ? settings.Get("tempo") / 100.0 : -1;
    for (const Direction direction : kDirections) {
      for (int index = 0; index < Board::kLines; ++index) {
        const Line line = board.LineAt(direction, index, side);
        ForEachRun(line, [&](const Run& run) {
          const std::string_view name = RunWeights::NameOf(run, line);
          if (!name.empty()) form.terms.push_back({settings.IndexOf(name), share});
        });
      }
    }
  }
  form.constant =
      ClassicTree(position, ClassicTree::Options(settings)).Evaluate() - form.At(settings);
  return form;
}

}  // namespace

ClassicTree::ClassicTree(const Position& position, const Options& options)
    : board_(position.board()), rule_(position.rule()), options_(options) {
  Step root{};
  for (const Side side : kSides) {
    for (const Direction direction : kDirections) {
      for (int index = 0; index < Board::kLines; ++index) {
        root.worth[side] += WorthOf(board_.LineAt(direction, index, side));
      }
    }
  }
  steps_.reserve(kMaxDepth + 1);
  steps_.push_back(root);
}

void ClassicTree::Generate(Moves& moves) const {
  if (board_.stones() == 0) return moves.push_back(board_.centre());
  const auto allows = [&](Move point) { return FoulAt(board_, point, turn(), rule_).empty(); };
  ListNearMoves(board_, options_.reach, allows, moves);
}

void ClassicTree::Make(Move point) {
  const Side mover = turn();
  Step step{point, OutcomeOfPlaying(board_, point, rule_).result, steps_.back().worth};
  for (const Direction direction : kDirections) {
    const int place = Board::PlaceOf(point, direction);
    // Only the runs that touch the point change.
    const uint32_t neighbours = 0b101U << (place - 1);
    const Line own = board_.LineThrough(point, direction, mover);
    const Line other = board_.LineThrough(point, direction, Other(mover));
    if ((own.own & neighbours) != 0) step.worth[mover] += WorthOf(own.With(place)) - WorthOf(own);
    if ((other.own & neighbours) != 0) {
      step.worth[Other(mover)] += WorthOf({other.own, own.With(place).empty}) - WorthOf(other);
    }
  }
  board_.Put(point, mover);
  steps_.push_back(step);
}

void ClassicTree::Undo() {
  board_.Remove(steps_.back().point, Other(turn()));
  steps_.pop_back();
}

int ClassicTree::Evaluate() const {
  const auto& worth = steps_.back().worth;
  return static_cast<int>(
      std::clamp<int64_t>(worth[turn()] * options_.tempo / 100 - worth[Other(turn())],
                          -kMaxEvaluation, kMaxEvaluation));
}

int64_t ClassicTree::WorthOf(const Line& line) const {
  int64_t worth = 0;
  ForEachRun(line, [&](const Run& run) { worth += options_.weights.Of(run, line); });
  return worth;
}

EngineType ClassicType() {
  std::vector<SettingSpec> settings = {
      SettingSpec::Switch("history", true, "try first the moves that have cut off before"),
      SettingSpec::Number("reach", 2, 1, 4, "search the cells this near to a stone"),
      SettingSpec::Number("tempo", 200, 0, 1000,
                          "percent of their weight that the runs of the side to move count")};
  std::ranges::move(RunWeights::Specs(), std::back_inserter(settings));
  return {.name = "classic",
          .summary = "alpha-beta over the runs on the board",
          .searches = true,
          .settings = std::move(settings),
          .create = [](const Settings& given) { return std::make_unique<ClassicEngine>(given); },
          .linearize = [](const Settings& given) -> Linearizer {
            return [given](const leitai::Position& position) {
              return ClassicForm(Position::Of(position), given);
            };
          }};
}

}  // namespace leitai::gomoku
