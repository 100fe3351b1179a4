#include "engine/gomoku/board.h"

namespace leitai::gomoku {

Board::Board(int size) : size_(size) {
  // The cells from one place to another, both included.
  const auto span = [](int first, int last) {
    return ((2U << last) - (1U << first)) << Line::kMargin;
  };
  const int last = size - 1;
  for (int i = 0; i < size; ++i) {
    empty_[kAcross][i] = empty_[kDown][i] = span(0, last);
    empty_[kDiagonal][LineIndex(PointAt(i, 0), kDiagonal)] = span(i, last);
    empty_[kDiagonal][LineIndex(PointAt(0, i), kDiagonal)] = span(0, last - i);
    empty_[kAntidiagonal][LineIndex(PointAt(i, 0), kAntidiagonal)] = span(0, i);
    empty_[kAntidiagonal][LineIndex(PointAt(i, last), kAntidiagonal)] = span(i, last);
  }
}

}  // namespace leitai::gomoku
