// Text helpers on std::string_view, which Debian's Abseil does not take.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace leitai {

inline constexpr std::string_view kWhitespace = " \t\r\n\f\v";

std::string_view Trim(std::string_view text);
// Without its end.
std::string FirstLine(std::string_view text);
std::string Lower(std::string_view text);
std::string Upper(std::string_view text);
bool EqualsIgnoreCase(std::string_view a, std::string_view b);

// Keeps empty pieces.
std::vector<std::string_view> Split(std::string_view text, char separator);

// Removes the next word from `text` and returns it; empty when none is left.
std::string_view TakeWord(std::string_view& text, std::string_view separators = kWhitespace);
std::vector<std::string_view> Words(std::string_view text,
                                    std::string_view separators = kWhitespace);

std::string Join(const std::vector<std::string>& pieces, std::string_view separator);

// Appends `word`, after a space unless `text` is empty.
void AppendWord(std::string& text, std::string_view word);

// The whole text as a number, or nothing. ToDouble gives finite numbers only.
std::optional<int64_t> ToInt(std::string_view text);
std::optional<double> ToDouble(std::string_view text);

// As above, with a message that says what was expected.
absl::StatusOr<int64_t> ParseInt(std::string_view text, int64_t min, int64_t max);
absl::StatusOr<bool> ParseSwitch(std::string_view text);
// "256MB" or "2G", in bytes. A bare number is megabytes, as in engines' own options.
absl::StatusOr<uint64_t> ParseSize(std::string_view text);

// Someone else's text, made fit for a message: in quotes, printable and short.
std::string Quoted(std::string_view text);

// "did you mean 'x'?" if one of `known` is close to `word`, and otherwise the choices.
std::string Suggestion(std::string_view word, const std::vector<std::string>& known);

// "1 game", "2 games".
std::string Count(int64_t count, std::string_view noun);

// One word for a POSIX shell.
std::string ShellWord(std::string_view text);

}  // namespace leitai
