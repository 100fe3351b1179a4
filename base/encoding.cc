#include "base/encoding.h"

#include <utf8proc.h>

namespace leitai {
namespace {

constexpr int32_t kStrayByte = -1;

struct Character {
  int32_t code;
  std::string_view bytes;
};

Character TakeCharacter(std::string_view& text) {
  int32_t code = static_cast<unsigned char>(text[0]);
  utf8proc_ssize_t length = 1;
  if (code >= 0x80) {
    length = utf8proc_iterate(reinterpret_cast<const uint8_t*>(text.data()),
                              static_cast<utf8proc_ssize_t>(text.size()), &code);
  }
  const Character character = length > 0 ? Character{code, text.substr(0, length)}
                                         : Character{kStrayByte, text.substr(0, 1)};
  text.remove_prefix(character.bytes.size());
  return character;
}

}  // namespace

bool IsUtf8(std::string_view bytes) {
  while (!bytes.empty()) {
    if (TakeCharacter(bytes).code == kStrayByte) return false;
  }
  return true;
}

std::string Printable(std::string_view bytes, size_t most_bytes) {
  std::string text;
  while (!bytes.empty()) {
    if (text.size() >= most_bytes) return text + "...";
    const Character character = TakeCharacter(bytes);
    if (character.code >= 0x20 && (character.code < 0x7F || character.code >= 0xA0)) {
      text += character.bytes;
      continue;
    }
    for (const unsigned char byte : character.bytes) text += fmt::format("\\x{:02x}", byte);
  }
  return text;
}

std::string PrintableLines(std::string_view bytes) {
  std::string text;
  for (size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos;) {
    text += Printable(bytes.substr(0, end)) + '\n';
    bytes.remove_prefix(end + 1);
  }
  return text + Printable(bytes);
}

int DisplayWidth(std::string_view text) {
  int width = 0;
  while (!text.empty()) {
    const int32_t code = TakeCharacter(text).code;
    width += code == kStrayByte ? 1 : utf8proc_charwidth(code);
  }
  return width;
}

std::string FoldToAscii(std::string_view text) {
  std::string folded;
  folded.reserve(text.size());
  while (!text.empty()) {
    const auto [code, bytes] = TakeCharacter(text);
    if (code >= 0xFF01 && code <= 0xFF5E) {
      folded += static_cast<char>(code - 0xFF01 + '!');
    } else if (code == 0x3000 || code == 0xA0 || code == 0x202F) {
      folded += ' ';
    } else if (code == 0x2212 || code == 0x2013) {
      folded += '-';
    } else if (code != 0x200B) {
      folded += bytes;
    }
  }
  return folded;
}

}  // namespace leitai
