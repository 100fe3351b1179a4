// Text encodings. Everything inside Leitai is UTF-8.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace leitai {

bool IsUtf8(std::string_view bytes);

// Valid UTF-8 on one line: control characters and stray bytes become \xNN, and what is past
// `most_bytes` becomes "...".
std::string Printable(std::string_view bytes, size_t most_bytes = std::string_view::npos);

// The same, but line ends stay.
std::string PrintableLines(std::string_view bytes);

// The number of terminal columns that the text takes.
int DisplayWidth(std::string_view text);

// Turns full-width letters, digits, signs and spaces, no-break spaces and typographic minus signs
// into their ASCII forms, as an input method or a web page leaves them in hand-made files.
std::string FoldToAscii(std::string_view text);

// The ways to read a text file's bytes, likeliest first, each as UTF-8 with '\n' line ends and no
// byte-order mark. UTF-8 and UTF-16 give one reading. Other bytes may be GB18030 or Big5, which
// only the content can tell apart. Binary data is an error.
absl::StatusOr<std::vector<std::string>> DecodeText(std::string_view bytes);

}  // namespace leitai
