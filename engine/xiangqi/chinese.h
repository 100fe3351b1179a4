// The Chinese notation: "炮二平五", "前车退１".
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/xiangqi/phrase.h"

namespace leitai::xiangqi {

// In simplified characters, with Chinese numerals for Red and full-width digits for Black.
std::string ChineseText(const Board& board, Move move);

struct ChinesePhrase {
  Phrase phrase;
  // By custom, only Red's moves have them.
  bool chinese_numerals = false;
};

// Takes simplified and traditional characters. Digits must be ASCII, as FoldToAscii leaves them.
std::optional<ChinesePhrase> ParseChinese(std::string_view text);

}  // namespace leitai::xiangqi
