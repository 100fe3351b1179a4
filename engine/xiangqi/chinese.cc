#include "engine/xiangqi/chinese.h"

#include <array>

namespace leitai::xiangqi {
namespace {

// An entry holds the characters that mean its index.
template <size_t kSize>
using Glyphs = std::array<std::string_view, kSize>;

// Every character here takes three bytes.
constexpr size_t kGlyphBytes = 3;

// Red's character, Black's, and then those that are only read.
constexpr Glyphs<kKinds> kPieceGlyphs = {"",         "帅将帥將",   "仕士",     "相象",
                                         "马马馬傌", "车车車俥伡", "炮炮砲包", "兵卒"};
constexpr Glyphs<10> kNumeralGlyphs = {"",     "一１", "二２", "三３", "四４",
                                       "五５", "六６", "七７", "八８", "九９"};
constexpr Glyphs<3> kWayGlyphs = {"进進", "退", "平"};
// By -Phrase::order.
constexpr Glyphs<4> kOrderGlyphs = {"", "前", "中", "后後"};

std::string_view Glyph(std::string_view glyphs, size_t index = 0) {
  return glyphs.substr(index * kGlyphBytes, kGlyphBytes);
}

template <size_t kSize>
std::optional<int> TakeGlyph(std::string_view& text, const Glyphs<kSize>& table) {
  for (size_t meaning = 0; meaning < kSize; ++meaning) {
    for (size_t i = 0; i < table[meaning].size() / kGlyphBytes; ++i) {
      if (!text.starts_with(Glyph(table[meaning], i))) continue;
      text.remove_prefix(kGlyphBytes);
      return static_cast<int>(meaning);
    }
  }
  return std::nullopt;
}

// 0 if there is none.
int TakeNumeral(std::string_view& text) {
  if (text.empty() || text[0] < '1' || text[0] > '9') {
    return TakeGlyph(text, kNumeralGlyphs).value_or(0);
  }
  const int number = text[0] - '0';
  text.remove_prefix(1);
  return number;
}

}  // namespace

std::string ChineseText(const Board& board, Move move) {
  const Phrase phrase = PhraseOf(board, move);
  const Side side = board.turn();
  std::string text;
  if (phrase.order != 0) {
    text += Glyph(phrase.order < 0 ? kOrderGlyphs[-phrase.order] : kNumeralGlyphs[phrase.order]);
  }
  // Only soldiers need both an order and a file, and then their name gives way.
  if (phrase.order == 0 || phrase.file == 0) text += Glyph(kPieceGlyphs[phrase.kind], side);
  if (phrase.file != 0) text += Glyph(kNumeralGlyphs[phrase.file], side);
  text += Glyph(kWayGlyphs[static_cast<int>(phrase.way)]);
  text += Glyph(kNumeralGlyphs[phrase.number], side);
  return text;
}

std::optional<ChinesePhrase> ParseChinese(std::string_view text) {
  Phrase phrase;
  const std::optional<int> named_order = TakeGlyph(text, kOrderGlyphs);
  phrase.order = named_order ? -*named_order : TakeNumeral(text);
  const std::optional<int> kind = TakeGlyph(text, kPieceGlyphs);
  phrase.kind = static_cast<Kind>(kind.value_or(kSoldier));
  if (phrase.order == 0) phrase.order = -TakeGlyph(text, kOrderGlyphs).value_or(0);
  phrase.file = TakeNumeral(text);
  const std::optional<int> way = TakeGlyph(text, kWayGlyphs);
  const bool chinese_numerals = text.size() == kGlyphBytes;
  phrase.number = TakeNumeral(text);
  const int clues = (kind ? 1 : 0) + (phrase.order != 0 ? 1 : 0) + (phrase.file != 0 ? 1 : 0);
  if (clues < 2 || !way || phrase.number == 0 || !text.empty()) return std::nullopt;
  phrase.way = static_cast<Phrase::Way>(*way);
  return ChinesePhrase{phrase, chinese_numerals};
}

}  // namespace leitai::xiangqi
