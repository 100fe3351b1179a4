#include "base/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include "base/encoding.h"

namespace leitai {
namespace {

template <typename Number>
std::optional<Number> ToNumber(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

// Faster than string_view::find, which calls memchr for each character.
bool IsOneOf(char c, std::string_view set) {
  return std::ranges::any_of(set, [c](char member) { return member == c; });
}

}  // namespace

std::string_view Trim(std::string_view text) {
  while (!text.empty() && absl::ascii_isspace(text.front())) text.remove_prefix(1);
  while (!text.empty() && absl::ascii_isspace(text.back())) text.remove_suffix(1);
  return text;
}

std::string FirstLine(std::string_view text) {
  return std::string(text.substr(0, text.find('\n')));
}

std::string Lower(std::string_view text) {
  return absl::AsciiStrToLower({text.data(), text.size()});
}

std::string Upper(std::string_view text) {
  return absl::AsciiStrToUpper({text.data(), text.size()});
}

bool EqualsIgnoreCase(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, absl::ascii_tolower, absl::ascii_tolower);
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::string_view TakeWord(std::string_view& text, std::string_view separators) {
  while (!text.empty() && IsOneOf(text.front(), separators)) text.remove_prefix(1);
  size_t length = 0;
  while (length < text.size() && !IsOneOf(text[length], separators)) ++length;
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

std::vector<std::string_view> Words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::string_view word; !(word = TakeWord(text, separators)).empty();) words.push_back(word);
  return words;
}

std::string Join(const std::vector<std::string>& pieces, std::string_view separator) {
  return absl::StrJoin(pieces, {separator.data(), separator.size()});
}

void AppendWord(std::string& text, std::string_view word) {
  if (!text.empty()) text += ' ';
  text += word;
}

std::optional<int64_t> ToInt(std::string_view text) { return ToNumber<int64_t>(text); }

std::optional<double> ToDouble(std::string_view text) {
  const std::optional<double> value = ToNumber<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

absl::StatusOr<int64_t> ParseInt(std::string_view text, int64_t min, int64_t max) {
  const std::optional<int64_t> value = ToInt(Trim(text));
  if (!value || *value < min || *value > max) {
    return BadInput("{} is not a whole number from {} to {}", Quoted(text), min, max);
  }
  return *value;
}

absl::StatusOr<bool> ParseSwitch(std::string_view text) {
  const std::string word = Lower(Trim(text));
  if (word == "on" || word == "true" || word == "yes" || word == "1") return true;
  if (word == "off" || word == "false" || word == "no" || word == "0") return false;
  return BadInput("{} is neither on nor off", Quoted(text));
}

absl::StatusOr<uint64_t> ParseSize(std::string_view text) {
  const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const std::string unit = Lower(Trim(text.substr(digits)));
  const std::optional<int64_t> number = ToInt(text.substr(0, digits));
  const bool giga = unit == "g" || unit == "gb" || unit == "gib";
  if (number < 1 || number > 1'000'000 ||
      !(giga || unit.empty() || unit == "m" || unit == "mb" || unit == "mib")) {
    return BadInput("{} is not a size such as 256MB or 2GB", Quoted(text));
  }
  return static_cast<uint64_t>(*number) << (giga ? 30 : 20);
}

std::string Quoted(std::string_view text) {
  constexpr size_t kMaxBytes = 100;
  return fmt::format("'{}'", Printable(text, kMaxBytes));
}

std::string Suggestion(std::string_view word, const std::vector<std::string>& known) {
  constexpr size_t kMaxWordLength = 64;
  constexpr size_t kMaxListed = 40;
  if (known.empty()) return "there are none";
  const std::string wanted = Lower(word.substr(0, kMaxWordLength));
  const auto distance = [&](const std::string& name) { return EditDistance(wanted, Lower(name)); };
  const std::string& nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= (wanted.size() + 2) / 3) {
    return fmt::format("did you mean {}?", Quoted(nearest));
  }
  std::vector<std::string> listed = known;
  if (listed.size() > kMaxListed) {
    listed.resize(kMaxListed);
    listed.emplace_back("...");
  }
  return "the choices are " + Printable(Join(listed, ", "));
}

std::string Count(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string ShellWord(std::string_view text) {
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || IsOneOf(c, "_-+=.,/:@%"); };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  return "'" + absl::StrReplaceAll({text.data(), text.size()}, {{"'", R"('\'')"}}) + "'";
}

}  // namespace leitai
