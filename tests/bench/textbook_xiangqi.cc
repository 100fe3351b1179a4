// The textbook Xiangqi program, written the plain way: the speed baseline and the score
// reference for the `classic` engine (see ALGORITHMS.md). Not a model of style or speed.
//
//   g++ -O2 -std=c++20 textbook_xiangqi.cc -o textbook
//   ./textbook time  6 < fens   pseudo-legal search, as the textbook does it: nodes and seconds
//   ./textbook value 3 < fens   exact minimax value over legal moves (depth 0: the evaluation)
//   ./textbook perft 4 < fens   leaf count over legal moves
#include <algorithm>
#include <array>
#include <cctype>
#include <chrono>
#include <cstdio>
#include <iostream>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

enum Kind { kNone, kGeneral, kAdvisor, kElephant, kHorse, kChariot, kCannon, kSoldier };
constexpr int kValue[] = {0, 10000, 250, 250, 350, 500, 350, 100};
constexpr int kPerMove[] = {0, 0, 1, 1, 12, 6, 6, 15};
constexpr int kMate = 30000;
constexpr int kStraight[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
constexpr int kDiagonal[4][2] = {{1, 1}, {1, -1}, {-1, 1}, {-1, -1}};

struct Piece {
  Kind kind = kNone;
  bool red = false;
};
struct Move {
  int rank, file, to_rank, to_file, order = 0;
};

std::array<std::array<Piece, 9>, 10> board;  // rank 0 is Red's back rank
std::unordered_map<int, int> history;
long long nodes;

bool Inside(int r, int f) { return r >= 0 && r < 10 && f >= 0 && f < 9; }
bool Empty(int r, int f) { return board[r][f].kind == kNone; }
bool Home(int r, bool red) { return red ? r <= 4 : r >= 5; }
bool Palace(int r, int f, bool red) { return f >= 3 && f <= 5 && (red ? r <= 2 : r >= 7); }

void PieceMoves(int r, int f, std::vector<Move>& out) {
  const Piece me = board[r][f];
  const int ahead = me.red ? 1 : -1;
  auto add = [&](int tr, int tf) {
    if (Inside(tr, tf) && (Empty(tr, tf) || board[tr][tf].red != me.red))
      out.push_back({r, f, tr, tf});
  };
  switch (me.kind) {
    case kSoldier:
      add(r + ahead, f);
      if (!Home(r, me.red)) add(r, f - 1), add(r, f + 1);
      break;
    case kAdvisor:
      for (auto [dr, df] : kDiagonal)
        if (Palace(r + dr, f + df, me.red)) add(r + dr, f + df);
      break;
    case kElephant:
      for (auto [dr, df] : kDiagonal)
        if (Inside(r + 2 * dr, f + 2 * df) && Home(r + 2 * dr, me.red) && Empty(r + dr, f + df))
          add(r + 2 * dr, f + 2 * df);
      break;
    case kHorse:
      for (auto [dr, df] : kStraight)
        if (Inside(r + dr, f + df) && Empty(r + dr, f + df))
          add(r + 2 * dr + df, f + 2 * df + dr), add(r + 2 * dr - df, f + 2 * df - dr);
      break;
    case kGeneral: {
      for (auto [dr, df] : kStraight)
        if (Palace(r + dr, f + df, me.red)) add(r + dr, f + df);
      int tr = r + ahead;
      while (Inside(tr, f) && Empty(tr, f)) tr += ahead;
      if (Inside(tr, f) && board[tr][f].kind == kGeneral) add(tr, f);
      break;
    }
    case kChariot:
    case kCannon:
      for (auto [dr, df] : kStraight) {
        int tr = r + dr, tf = f + df;
        for (; Inside(tr, tf) && Empty(tr, tf); tr += dr, tf += df) add(tr, tf);
        if (me.kind == kCannon)
          for (tr += dr, tf += df; Inside(tr, tf) && Empty(tr, tf); tr += dr, tf += df) {
          }
        add(tr, tf);
      }
      break;
    case kNone:
      break;
  }
}

std::vector<Move> AllMoves(bool red) {
  std::vector<Move> moves;
  for (int r = 0; r < 10; ++r)
    for (int f = 0; f < 9; ++f)
      if (!Empty(r, f) && board[r][f].red == red) PieceMoves(r, f, moves);
  return moves;
}

int Evaluate(bool red) {
  int score = 0;
  for (int r = 0; r < 10; ++r)
    for (int f = 0; f < 9; ++f) {
      const Piece p = board[r][f];
      if (p.kind == kNone) continue;
      std::vector<Move> moves;
      if (p.kind != kGeneral) PieceMoves(r, f, moves);
      const int worth = kValue[p.kind] + kPerMove[p.kind] * static_cast<int>(moves.size());
      score += p.red == red ? worth : -worth;
    }
  return score;
}

Piece Play(const Move& m) {
  const Piece taken = board[m.to_rank][m.to_file];
  board[m.to_rank][m.to_file] = board[m.rank][m.file];
  board[m.rank][m.file] = {};
  return taken;
}

void Undo(const Move& m, Piece taken) {
  board[m.rank][m.file] = board[m.to_rank][m.to_file];
  board[m.to_rank][m.to_file] = taken;
}

std::vector<Move> LegalMoves(bool red) {
  std::vector<Move> moves = AllMoves(red);
  std::erase_if(moves, [&](const Move& m) {
    const Piece taken = Play(m);
    const bool exposed = std::ranges::any_of(
        AllMoves(!red), [](const Move& x) { return board[x.to_rank][x.to_file].kind == kGeneral; });
    Undo(m, taken);
    return exposed;
  });
  return moves;
}

int Key(const Move& m) { return (m.rank * 9 + m.file) * 90 + m.to_rank * 9 + m.to_file; }

int Search(bool red, int depth, int root_depth, int alpha, int beta, bool legal_only) {
  ++nodes;
  if (depth == 0) return Evaluate(red);
  const int ply = root_depth - depth;
  std::vector<Move> moves = legal_only ? LegalMoves(red) : AllMoves(red);
  if (moves.empty()) return ply - kMate;
  for (Move& m : moves) {
    m.order = kValue[board[m.to_rank][m.to_file].kind] * (1 << root_depth) / 10;
    if (auto it = history.find(Key(m)); it != history.end()) m.order += it->second;
  }
  std::ranges::sort(moves, std::greater{}, &Move::order);
  for (const Move& m : moves) {
    const Piece taken = Play(m);
    const int score = taken.kind == kGeneral
                          ? kMate - ply
                          : -Search(!red, depth - 1, root_depth, -beta, -alpha, legal_only);
    Undo(m, taken);
    alpha = std::max(alpha, score);
    if (alpha >= beta) {
      history[Key(m)] += 1 << depth;
      break;
    }
  }
  return alpha;
}

long long Perft(bool red, int depth) {
  const std::vector<Move> moves = LegalMoves(red);
  if (depth <= 1) return static_cast<long long>(moves.size());
  long long leaves = 0;
  for (const Move& m : moves) {
    const Piece taken = Play(m);
    leaves += Perft(!red, depth - 1);
    Undo(m, taken);
  }
  return leaves;
}

// Sets up the board and returns whether Red is to move.
bool Load(const std::string& fen) {
  board = {};
  int r = 9, f = 0;
  size_t i = 0;
  for (; fen.at(i) != ' '; ++i) {
    const char c = fen[i];
    if (c == '/')
      --r, f = 0;
    else if (std::isdigit(c))
      f += c - '0';
    else
      board.at(r).at(f++) = {Kind(std::string(" kabnrcp").find(std::tolower(c))),
                             std::isupper(c) != 0};
  }
  return fen.at(i + 1) != 'b';
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return std::fputs("usage: textbook time|value|perft DEPTH < fens\n", stderr), 2;
  const std::string mode = argv[1];
  const int depth = std::stoi(argv[2]);
  const auto start = std::chrono::steady_clock::now();
  for (std::string fen; std::getline(std::cin, fen);) {
    const bool red = Load(fen);
    history.clear();
    if (mode == "perft")
      std::printf("%lld\n", Perft(red, depth));
    else if (mode == "value")
      std::printf("%d\n", Search(red, depth, depth, -kMate - 1, kMate + 1, true));
    else
      Search(red, depth, depth, -kMate - 1, kMate + 1, false);
  }
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
  if (mode == "time") std::printf("%lld nodes %.3f seconds\n", nodes, spent.count());
  return 0;
}
