#include "engine/formats/record.h"

#include <cstdlib>

#include "base/text.h"

namespace leitai {

std::string MoveComment(const RecordedMove& move) {
  if (move.from_opening) return "book";
  const Figures& figures = move.figures;
  std::string comment;
  if (figures.mate) {
    comment = fmt::format("{}M{}", *figures.mate > 0 ? '+' : '-', std::abs(*figures.mate));
  } else if (figures.score) {
    comment = fmt::format("{:+.2f}", *figures.score / 100.0);
  }
  if (figures.depth) comment += fmt::format("/{}", *figures.depth);
  if (move.time) AppendWord(comment, fmt::format("{:.3f}s", Seconds(*move.time)));
  return comment;
}

}  // namespace leitai
