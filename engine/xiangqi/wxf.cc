#include "engine/xiangqi/wxf.h"

#include <absl/strings/ascii.h>

#include "engine/xiangqi/fen.h"

namespace leitai::xiangqi {
namespace {

// Each of these gives 0 for any other character.
int WxfDigit(char c) { return c >= '1' && c <= '9' ? c - '0' : 0; }

int WxfSignedOrder(char c) {
  if (c == '+') return Phrase::kFront;
  if (c == '-') return Phrase::kRear;
  return c == '=' || c == '.' ? Phrase::kMiddle : 0;
}

int WxfLetteredOrder(char c) {
  const char letter = absl::ascii_tolower(c);
  return letter >= 'a' && letter <= 'e' ? letter - 'a' + 1 : 0;
}

std::optional<Phrase> ParseWxfPiece(char first, char second) {
  const Kind kind = KindOfLetter(first);
  if (const int file = WxfDigit(second)) {
    if (kind != kNoKind) return Phrase{.kind = kind, .file = file};
    const int order = WxfDigit(first) != 0 ? WxfDigit(first) : WxfSignedOrder(first);
    if (order == 0) return std::nullopt;
    return Phrase{.kind = kSoldier, .file = file, .order = order};
  }
  for (const auto& [letter, mark] : {std::pair(first, second), std::pair(second, first)}) {
    Phrase phrase{.kind = KindOfLetter(letter), .order = WxfSignedOrder(mark)};
    if (phrase.kind == kSoldier && phrase.order == 0) phrase.order = WxfLetteredOrder(mark);
    if (phrase.kind != kNoKind && phrase.order != 0) return phrase;
  }
  return std::nullopt;
}

}  // namespace

std::string WxfText(const Board& board, Move move) {
  constexpr std::string_view kLetters = " KAEHRCP";
  constexpr std::string_view kWays = "+-=";
  const auto digit = [](int number) { return static_cast<char>('0' + number); };
  const Phrase phrase = PhraseOf(board, move);
  const int count = CountOnFile(board, From(move));
  std::string text;
  if (phrase.order == 0) {
    text = {kLetters[phrase.kind], digit(phrase.file)};
  } else if (count == 2 && phrase.file == 0) {
    text = {phrase.order == Phrase::kFront ? '+' : '-', kLetters[phrase.kind]};
  } else {
    // Front and middle are -1 and -2.
    const int place = phrase.order == Phrase::kRear ? count : std::abs(phrase.order);
    text = {digit(place), digit(FileNumber(board.turn(), From(move)))};
  }
  return text + kWays[static_cast<int>(phrase.way)] + digit(phrase.number);
}

std::optional<Phrase> ParseWxf(std::string_view text) {
  constexpr std::string_view kWays = "+-=.";
  if (text.size() != 4 || WxfDigit(text[3]) == 0) return std::nullopt;
  const size_t way = kWays.find(text[2]);
  if (way == std::string_view::npos) return std::nullopt;
  std::optional<Phrase> phrase = ParseWxfPiece(text[0], text[1]);
  if (!phrase) return std::nullopt;
  phrase->way = way < 2 ? static_cast<Phrase::Way>(way) : Phrase::Way::kSideways;
  phrase->number = WxfDigit(text[3]);
  return phrase;
}

}  // namespace leitai::xiangqi
