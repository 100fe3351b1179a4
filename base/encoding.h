// Text in UTF-8, as everything inside Leitai is.
#pragma once

#include <string>
#include <string_view>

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

}  // namespace leitai
