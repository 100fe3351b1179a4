#include "base/encoding.h"
#include "base/system/text_file.h"
#include "base/text.h"
#include "engine/game/time_control.h"
#include "engine/xiangqi/chinese.h"
#include "engine/xiangqi/move_reader.h"
#include "engine/xiangqi/wxf.h"
#include "fuzz.h"

namespace leitai::fuzz {
namespace {

const Target kEncoding("encoding", [](std::string_view input) {
  Require(IsUtf8(Printable(input)), "printable text is UTF-8");
  Require(DisplayWidth(FoldToAscii(input)) >= 0, "a width is not negative");
  const std::string text = DecodeText(input).value_or("");
  Require(IsUtf8(text) && text.find('\r') == std::string::npos, "decoded text is clean UTF-8");
});

const Target kTimeControl("time_control", [](std::string_view input) {
  if (const auto time = ParseDuration(input); time.ok()) {
    Require(*time >= Duration::zero() && *time <= kMaxDuration, "a duration is in range");
  }
  const auto control = TimeControl::Parse(input);
  if (!control.ok()) return;
  const auto again = TimeControl::Parse(control->Text());
  Require(again.ok() && again->Text() == control->Text(), "a time control reads its own text");
});

// A FEN, and a move on each further line.
const Target kXiangqi("xiangqi", [](std::string_view input) {
  const auto setup = xiangqi::ParseFen(TakeWord(input, "\n"));
  if (!setup.ok()) return;
  Require(xiangqi::ParseFen(FenText(*setup))->board == setup->board, "a FEN reads back");
  xiangqi::Position position(*setup);
  for (const std::string_view text : Words(input, "\n")) {
    const auto move = xiangqi::MoveReader().Read(position, FoldToAscii(text));
    if (!move.ok()) continue;
    Require(position.CheckLegal(*move).ok(), "a move that is read is legal");
    for (const auto write : {xiangqi::WxfText, xiangqi::ChineseText}) {
      const auto again =
          xiangqi::MoveReader().Read(position, FoldToAscii(write(position.board(), *move)));
      Require(again.ok() && *again == *move, "a move reads back");
    }
    position.Play(*move);
  }
});

}  // namespace
}  // namespace leitai::fuzz
