// The World Xiangqi Federation's notation: "C2=5", "+R-1".
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/xiangqi/phrase.h"

namespace leitai::xiangqi {

// Of two pieces on a file, "+R" is the front one and "-R" the rear one. Where that is not enough,
// a soldier is its place from the front and its file: "27=6".
std::string WxfText(const Board& board, Move move);

// Also takes either case, N and B, '.' for '=', the sign after the letter ("R+-1"), a sign with a
// file ("+7=6") and lettered soldiers ("Pb=6").
std::optional<Phrase> ParseWxf(std::string_view text);

}  // namespace leitai::xiangqi
