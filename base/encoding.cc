#include "base/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <optional>

#include <utf8proc.h>

namespace leitai {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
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

std::optional<std::string> ConvertToUtf8(std::string_view bytes, const char* encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) return std::nullopt;
  std::string text(bytes.size() * 3, '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  const bool converted = iconv(converter, &in, &in_left, &out, &out_left) != size_t{0} - 1;
  iconv_close(converter);
  if (!converted) return std::nullopt;
  text.resize(text.size() - out_left);
  return text;
}

// Without a byte-order mark, UTF-16 shows in the zero beside each ASCII letter.
const char* Utf16Flavour(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF")) return "UTF-16BE";
  if (bytes.size() < 4 || bytes[0] == bytes[1]) return nullptr;
  if (bytes[1] == 0 && bytes[3] == 0) return "UTF-16LE";
  if (bytes[0] == 0 && bytes[2] == 0) return "UTF-16BE";
  return nullptr;
}

// Joined files have a mark at the start of any line, and DOS ends a file with Ctrl-Z.
std::string CleanLines(std::string_view text) {
  while (text.ends_with('\x1A')) text.remove_suffix(1);
  std::string clean;
  clean.reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == kUtf8Mark[0] && text.substr(i).starts_with(kUtf8Mark)) {
      i += kUtf8Mark.size() - 1;
    } else if (text[i] == '\r') {
      const size_t next = std::min(text.find_first_not_of('\r', i), text.size());
      if (next == text.size() || text[next] != '\n') clean.append(next - i, '\n');
      i = next - 1;
    } else {
      clean += text[i];
    }
  }
  return clean;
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

absl::StatusOr<std::vector<std::string>> DecodeText(std::string_view bytes) {
  std::vector<std::string> readings;
  const auto try_encoding = [&](const char* encoding) {
    if (const auto text = ConvertToUtf8(bytes, encoding)) readings.push_back(CleanLines(*text));
  };
  if (const char* flavour = Utf16Flavour(bytes)) {
    try_encoding(flavour);
  } else if (IsUtf8(bytes)) {
    readings.push_back(CleanLines(bytes));
  } else if (bytes.find('\0') == std::string_view::npos && !bytes.starts_with(kUtf8Mark)) {
    try_encoding("GB18030");
    try_encoding("BIG5-HKSCS");
    // Nearly all Big5 is also GB18030, but as rare characters that GB2312 lacks.
    if (readings.size() == 2 && !ConvertToUtf8(bytes, "GB2312") && ConvertToUtf8(bytes, "BIG5")) {
      std::swap(readings[0], readings[1]);
    }
    // A Western code page touches only comments and names, which should not cost the whole file.
    try_encoding("WINDOWS-1252");
  }
  if (readings.empty() || readings.front().find('\0') != std::string::npos) {
    return BadInput("this is not text in UTF-8, UTF-16, GBK or Big5");
  }
  return readings;
}

}  // namespace leitai
