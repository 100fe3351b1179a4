#include "engine/gomoku/patterns.h"

#include "base/text.h"
#include "engine/gomoku/weight_engine.h"

namespace leitai::gomoku {
namespace {

// In a form, S is a stone, '.' an empty cell, and '*' an empty cell that gets the points. Each form
// counts by itself, but those joined by '|' count once between them.
struct Shape {
  std::string_view name;
  std::string_view forms;
  int own;
  int opponent;
};

constexpr std::array<Shape, 11> kShapes = {{
    {"one", "*S S*", 20, 20},
    {"two", "*SS SS*", 520, 500},
    {"split_two", "S*S", 520, 500},
    {"split_two_end", "*S.S S.S*", 1020, 0},
    {"three", "*SSS SSS*", 2320, 3000},
    {"open_three", "*SSS. .SSS*", 0, 3300},
    {"wide_three", ".*SSS.. ..SSS*.", 3500, 0},
    {"split_three", ".S*SS|S*SS. .SS*S|SS*S.", 1800, 0},
    {"open_split_three", ".S*SS. .SS*S.", 3500, 3500},
    {"four", "*SSSS SSSS*", 9000, 7000},
    {"split_four", "S*SSS SS*SS SSS*S", 9000, 7000},
}};

// Not a shape along one line: see AddPlumBlossoms.
constexpr Shape kPlumBlossom = {"plum_blossom", "the other corners of a diagonal SSS's square", 0,
                                3050};

// The rewarded cells of every match of one form.
uint32_t MatchForm(std::string_view form, const Line& line) {
  uint32_t starts = ~0U;
  for (size_t i = 0; i < form.size() && starts != 0; ++i) {
    starts &= (form[i] == 'S' ? line.own : line.empty) >> i;
  }
  return starts == 0 ? 0 : starts << form.find('*');
}

std::string WeightName(const Shape& shape, bool own) {
  return fmt::format("{}_{}", own ? "own" : "opponent", shape.name);
}

class PatternsEngine final : public WeightEngine {
 public:
  explicit PatternsEngine(const Settings& settings)
      : WeightEngine(settings), priorities_(settings.On("priorities")) {
    for (const bool own : {false, true}) {
      Table& table = own ? own_ : opponent_;
      table.plum_blossom = settings.Get(WeightName(kPlumBlossom, own));
      for (const Shape& shape : kShapes) {
        const int points = settings.Get(WeightName(shape, own));
        for (const std::string_view form : Words(shape.forms)) {
          const auto stones = std::ranges::count(form.substr(0, form.find('|')), 'S');
          if (points != 0) table.rewards.push_back({Split(form, '|'), stones, points});
        }
      }
    }
  }

 private:
  struct Reward {
    std::vector<std::string_view> forms;
    ptrdiff_t stones;
    int points;
  };
  // For one colour. The rewards rise in stones.
  struct Table {
    std::vector<Reward> rewards;
    int plum_blossom = 0;
  };

  void Weigh(const Board& board, WeightMap& weights) const override {
    for (const Side side : kSides) {
      const Table& table = side == board.turn() ? own_ : opponent_;
      for (const Direction direction : kDirections) {
        for (int index = 0; index < Board::kLines; ++index) {
          const Line line = board.LineAt(direction, index, side);
          AddRewards(table, line, direction, index, weights);
          if (direction == kDiagonal || direction == kAntidiagonal) {
            AddPlumBlossoms(board, line, direction, index, table.plum_blossom, weights);
          }
        }
      }
    }
  }

  static void AddRewards(const Table& table, const Line& line, Direction direction, int index,
                         WeightMap& weights) {
    for (const Reward& reward : table.rewards) {
      if (reward.stones > std::popcount(line.own)) return;
      uint32_t cells = 0;
      for (const std::string_view form : reward.forms) cells |= MatchForm(form, line);
      for (; cells != 0; cells &= cells - 1) {
        weights[Code(Board::PointOn(direction, index, std::countr_zero(cells)))] += reward.points;
      }
    }
  }

  static void AddPlumBlossoms(const Board& board, const Line& line, Direction direction, int index,
                              int points, WeightMap& weights) {
    const Direction crossing = direction == kDiagonal ? kAntidiagonal : kDiagonal;
    for (uint32_t middles = line.own & line.own >> 1 & line.own << 1; middles != 0;
         middles &= middles - 1) {
      const Move middle = Board::PointOn(direction, index, std::countr_zero(middles));
      for (const int step : {-1, 1}) {
        const Move corner = Along(middle, crossing, step);
        if (board.IsEmpty(corner)) weights[Code(corner)] += points;
      }
    }
  }

  std::optional<Move> FixedMove(const Position& position, Random& random) const override {
    const Board& board = position.board();
    if (board.stones() == 0) return board.centre();
    if (board.stones() > 1) return std::nullopt;
    const Move stone = position.moves().front();
    const int x =
        random.Between(std::max(XOf(stone) - 1, 0), std::min(XOf(stone) + 1, board.size() - 1));
    return PointAt(x, YOf(stone) > 0 ? YOf(stone) - 1 : 1);
  }

  int Urgency(const Position& position, Move point, bool is_defence) const override {
    if (!priorities_) return 0;
    const Board& board = position.board();
    if (MakesFive(board, point, board.turn(), position.rule())) return 4;
    if (is_defence) return 3;
    if (MakesFive(board, point, Other(board.turn()), position.rule())) return 2;
    return MakesOpenFour(board, point, board.turn(), position.rule()) ? 1 : 0;
  }

  bool priorities_;
  Table own_;
  Table opponent_;
};

}  // namespace

EngineType PatternsType() {
  std::vector<SettingSpec> settings = {
      SettingSpec::Switch("priorities", true,
                          "make five, else block five, else make an open four, before the sums"),
      WeightEngine::TiesSetting()};
  const auto add = [&](const Shape& shape) {
    for (const bool own : {true, false}) {
      settings.push_back(SettingSpec::Number(WeightName(shape, own),
                                             own ? shape.own : shape.opponent, 0, kMaxWeight,
                                             fmt::format("points for {}", shape.forms)));
    }
  };
  for (const Shape& shape : kShapes) add(shape);
  add(kPlumBlossom);
  return {.name = "patterns",
          .summary = "no search: sums points for the shapes of stones (S) around each cell (*)",
          .settings = std::move(settings),
          .create = [](const Settings& given) { return std::make_unique<PatternsEngine>(given); }};
}

}  // namespace leitai::gomoku
