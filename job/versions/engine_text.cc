#include "job/versions/engine_text.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/encoding.h"
#include "base/text.h"
#include "job/spec/setup.h"

namespace leitai {
namespace {

constexpr size_t kMaxEngineTextLength = 16'384;
constexpr std::string_view kSpecial = ",{}\\";
constexpr std::array<std::string_view, 19> kRunnerKeys = {
    "name",  "proto", "arg", "dir", "env",   "threads", "memory",  "restart",   "tc",  "movetime",
    "depth", "nodes", "git", "ref", "build", "ranks",   "letters", "time_unit", "file"};

bool IsEscape(std::string_view text, size_t at) {
  return text[at] == '\\' && at + 1 < text.size() &&
         kSpecial.find(text[at + 1]) != std::string_view::npos;
}

// The alternatives of the braces that open at `open`, and where they close. None if they are no
// sweep, as in "{x}".
absl::StatusOr<std::pair<std::vector<std::string>, size_t>> ReadBraces(std::string_view text,
                                                                       size_t open) {
  std::vector<std::string> choices;
  size_t start = open + 1;
  for (size_t at = start, depth = 1; at < text.size(); ++at) {
    if (IsEscape(text, at)) {
      ++at;
    } else if (text[at] == '{') {
      ++depth;
    } else if ((text[at] == ',' && depth == 1) || (text[at] == '}' && --depth == 0)) {
      choices.emplace_back(text.substr(start, at - start));
      start = at + 1;
      if (depth > 0) continue;
      if (choices.size() > 1) return std::pair(choices, at);
      const size_t dots = choices[0].find("..");
      const std::optional<int64_t> first = ToInt(choices[0].substr(0, dots));
      const std::optional<int64_t> last =
          first && dots != std::string::npos ? ToInt(choices[0].substr(dots + 2)) : std::nullopt;
      choices.clear();
      for (int64_t n = first.value_or(0); last && choices.size() <= kMaxEngines;
           n += n < *last ? 1 : -1) {
        choices.push_back(std::to_string(n));
        if (n == *last) break;
      }
      return std::pair(choices, at);
    }
  }
  return BadInput("a '{{' is never closed; write \\{{ for a brace");
}

absl::Status Expand(const std::string& text, std::vector<std::string>& results) {
  for (size_t at = 0; at < text.size(); at += IsEscape(text, at) ? 2 : 1) {
    if (text[at] != '{') continue;
    ASSIGN_OR_RETURN(const auto braces, ReadBraces(text, at));
    for (const std::string& choice : braces.first) {
      RETURN_IF_ERROR(
          Expand(text.substr(0, at) + choice + text.substr(braces.second + 1), results));
    }
    if (!braces.first.empty()) return absl::OkStatus();
  }
  results.push_back(text);
  if (results.size() <= kMaxEngines) return absl::OkStatus();
  return BadInput("the sweep makes more than the limit of {} engines", kMaxEngines);
}

std::vector<std::string> SplitAtCommas(std::string_view text) {
  std::vector<std::string> pieces(1);
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == ',') {
      pieces.emplace_back();
    } else {
      pieces.back() += text[IsEscape(text, at) ? ++at : at];
    }
  }
  return pieces;
}

// The part of a key after a prefix is the engine's own name for something, and keeps its case.
std::string CanonicalKey(std::string_view key) {
  const size_t dot = key.find('.');
  const std::string head = Lower(key.substr(0, dot));
  if (dot == std::string_view::npos) return IsRunnerKey(head) ? head : std::string(key);
  if (head == "run") return Lower(key);
  if (head == "file" || head == "option") return head + std::string(key.substr(dot));
  return std::string(key);
}

// Those that are not escaped.
int OpeningBraces(std::string_view text) {
  int braces = 0;
  for (size_t i = 0; i < text.size(); i += IsEscape(text, i) ? 2 : 1) braces += int{text[i] == '{'};
  return braces;
}

}  // namespace

bool IsRunnerKey(std::string_view key) {
  return std::ranges::find(kRunnerKeys, key) != kRunnerKeys.end() || key.starts_with("file.") ||
         key.starts_with("run.");
}

bool IsListKey(std::string_view key) {
  return key == "arg" || key == "env" || key == "file" || key == "run.provided";
}

std::string EngineText::Find(std::string_view key) const {
  const auto found = std::ranges::find(pairs.rbegin(), pairs.rend(), key, &EnginePair::key);
  return found == pairs.rend() ? "" : found->value;
}

std::string EscapeEngineText(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (kSpecial.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string UnescapeEngineText(std::string_view text) { return Join(SplitAtCommas(text), ","); }

std::string EngineText::ToString() const {
  std::string text = EscapeEngineText(source);
  for (const auto& [key, value] : pairs) {
    text += fmt::format(",{}={}", EscapeEngineText(key), EscapeEngineText(value));
  }
  return text;
}

absl::StatusOr<std::vector<std::string>> ExpandSweeps(std::string_view text) {
  if (text.size() > kMaxEngineTextLength || OpeningBraces(text) > 100) {
    return BadInput("an engine is limited to {} bytes and 100 braces", kMaxEngineTextLength);
  }
  std::vector<std::string> results;
  RETURN_IF_ERROR(Expand(std::string(text), results));
  return results;
}

absl::StatusOr<EngineText> ParseEngineText(std::string_view text) {
  if (!IsUtf8(text) || text.find('\0') != std::string_view::npos)
    return BadInput("it is not UTF-8 text");
  const std::vector<std::string> pieces = SplitAtCommas(text);
  EngineText engine{.source = std::string(Trim(pieces.front()))};
  std::set<std::string> seen;
  for (size_t i = 1; i < pieces.size(); ++i) {
    const std::string_view piece = Trim(pieces[i]);
    if (piece.empty()) continue;
    const size_t equals = piece.find('=');
    if (equals == 0 || equals == std::string_view::npos) {
      return BadInput("{} is not key=value; write \\, for a comma in a value", Quoted(piece));
    }
    std::string key = CanonicalKey(Trim(piece.substr(0, equals)));
    if (!seen.insert(Lower(key)).second && !IsListKey(key)) {
      return BadInput("{} is given twice; write {{a,b}} to try two values", Quoted(key));
    }
    engine.pairs.push_back({std::move(key), std::string(Trim(piece.substr(equals + 1)))});
  }
  return engine;
}

}  // namespace leitai
