#include "engine/gomoku/kill_solver.h"

#include <algorithm>
#include <cstdlib>

namespace leitai::gomoku {
namespace {

constexpr size_t kFailuresKept = 4096;
constexpr int kGlanceNodes = 40;

bool SharesAFive(Move a, Move b) {
  const int across = std::abs(XOf(a) - XOf(b));
  const int down = std::abs(YOf(a) - YOf(b));
  return std::max(across, down) <= 4 && (across == 0 || down == 0 || across == down);
}

}  // namespace

std::vector<Move> KillSolver::Solve(Kills kills, int64_t max_nodes, const Budget& budget) {
  budget_ = &budget;
  hasty_ = false;
  last_node_ = nodes_ + max_nodes;
  for (const bool threes : {false, true}) {
    if (kills < (threes ? Kills::kThrees : Kills::kFours)) break;
    threes_ = threes;
    failures_.assign(kFailuresKept, {});
    cut_short_ = true;
    // Short wins first. A failure that is remembered may hide a cut, so threes always go on.
    for (int round = 1; round < kMaxLineLength / 4 && (cut_short_ || threes) && !gave_up();
         ++round) {
      cut_short_ = false;
      const Allowance allowance = threes ? Allowance{round + 1, round} : Allowance{2 * round, 0};
      if (const int plies = Attack(0, allowance, kNoMove)) {
        return {lines_[0].begin(), lines_[0].begin() + plies};
      }
    }
  }
  return {};
}

Shortcut KillSolver::Glance() {
  if (!board_.Can(board_.turn(), kMakesUsefulFour)) return {};
  budget_ = nullptr;
  hasty_ = true;
  threes_ = false;
  const int64_t before = nodes_;
  last_node_ = nodes_ + kGlanceNodes;
  const int plies = Attack(0, {kGlanceNodes, 0}, kNoMove);
  return {plies, nodes_ - before};
}

bool KillSolver::MustStop() {
  if (budget_ != nullptr && nodes_ % 256 == 0 && budget_->Exhausted(nodes_)) last_node_ = nodes_;
  return gave_up();
}

int KillSolver::Record(int ply, Move move, int further_plies) {
  lines_[ply][0] = move;
  std::copy_n(lines_[ply + 1].begin(), further_plies, lines_[ply].begin() + 1);
  return further_plies + 1;
}

void KillSolver::ListAttacks(Allowance allowance, Move last, Points& moves) {
  const Side side = board_.turn();
  if (board_.Can(Other(side), kMakesFive)) {
    return moves.push_back(board_.AnyThreat(Other(side), kMakesFive));
  }
  if (board_.Can(side, kMakesWinningFour)) {
    return moves.push_back(board_.AnyThreat(side, kMakesWinningFour));
  }
  Threats wanted = hasty_ ? kMakesUsefulFour : kMakesFour;
  if (allowance.fours <= 0) {
    cut_short_ = cut_short_ || board_.Can(side, wanted);
    wanted = 0;
  }
  if (allowance.threes > 0) wanted |= kMakesThree;
  board_.ForEachThreat(side, wanted, [&](Move point) {
    if (!hasty_ || last == kNoMove || SharesAFive(point, last)) moves.push_back(point);
  });
  // The higher a profile, the lower its index.
  std::ranges::sort(moves, {}, [&](Move point) {
    const bool doubles =
        (board_.ThreatsAt(side, point) & (kMakesFourThree | kMakesDoubleThree)) != 0;
    return std::tuple(!doubles, board_.ProfileAt(side, point), point);
  });
}

int KillSolver::Attack(int ply, Allowance allowance, Move last) {
  const Side side = board_.turn();
  if (board_.Can(side, kMakesFive)) return Record(ply, board_.AnyThreat(side, kMakesFive), 0);
  if (ply + 3 > kMaxLineLength) return 0;
  Failure* failure = hasty_ ? nullptr : &failures_[board_.key() % kFailuresKept];
  if (failure != nullptr && failure->key == board_.key() &&
      failure->allowance.fours >= allowance.fours &&
      failure->allowance.threes >= allowance.threes) {
    return 0;
  }
  const bool free = !board_.Can(Other(side), kMakesFive);
  Points moves;
  ListAttacks(allowance, last, moves);
  for (const Move move : moves) {
    const bool four = (board_.ThreatsAt(side, move) & kMakesFour) != 0;
    if ((!four && !threes_) || !board_.Allows(move)) continue;
    if (MustStop()) return 0;
    Allowance left = allowance;
    if (free) --(four ? left.fours : left.threes);
    ++nodes_;
    board_.Make(move);
    const int plies = Defend(ply + 1, left, move);
    board_.Undo();
    if (plies > 0) return Record(ply, move, plies);
  }
  if (failure != nullptr) *failure = {board_.key(), allowance};
  return 0;
}

int KillSolver::Defend(int ply, Allowance allowance, Move last) {
  const Side side = board_.turn();
  if (board_.Can(side, kMakesFive) || !board_.Can(Other(side), kMakesFive | kMakesWinningFour)) {
    return 0;
  }
  Points moves;
  board_.ListDefences(moves);
  int longest = 0;
  for (const Move move : moves) {
    // Only forbidden points are left.
    if (!board_.Allows(move)) return Record(ply, move, 0);
    if (MustStop()) return 0;
    ++nodes_;
    board_.Make(move);
    const int plies = Attack(ply + 1, allowance, last);
    board_.Undo();
    if (plies == 0) return 0;
    if (plies >= longest) longest = Record(ply, move, plies);
  }
  return longest;
}

}  // namespace leitai::gomoku
