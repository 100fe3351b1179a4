#include "engine/formats/pgn_tags.h"

#include <algorithm>
#include <map>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>

#include "base/encoding.h"
#include "base/status.h"
#include "base/text.h"
#include "engine/formats/cursor.h"
#include "engine/formats/notations.h"
#include "engine/formats/reader.h"
#include "engine/formats/record.h"
#include "engine/game/game.h"
#include "engine/game/notation.h"
#include "engine/game/types.h"
#include "engine/registry.h"

namespace leitai {
namespace {

constexpr std::string_view kTagBlanks = " \t";

void SkipTagBlanks(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(kTagBlanks), text.size()));
}

// Takes the bracket and the name; empty if they are not there.
std::string_view TakeTagName(std::string_view& text) {
  if (!text.starts_with('[')) return {};
  text.remove_prefix(1);
  SkipTagBlanks(text);
  size_t length = 0;
  while (length < text.size() && (absl::ascii_isalnum(text[length]) || text[length] == '_')) {
    ++length;
  }
  const std::string_view name = text.substr(0, length);
  text.remove_prefix(length);
  return name;
}

// The bracket after the first quote that is not escaped and has one. Failing that, the line's last.
size_t FindTagEnd(std::string_view line) {
  if (!line.starts_with('"')) return line.find(']');
  for (size_t i = 1; i < line.size(); ++i) {
    if (line[i] == '\\') {
      ++i;
    } else if (line[i] == '"') {
      const size_t next = line.find_first_not_of(kTagBlanks, i + 1);
      if (next != std::string_view::npos && line[next] == ']') return next;
    }
  }
  return line.rfind(']');
}

std::string Unquoted(std::string_view value) {
  value = Trim(value);
  // Word processors curl the quotes.
  for (const auto& [open, close] : {std::pair<std::string_view, std::string_view>("\"", "\""),
                                    std::pair<std::string_view, std::string_view>("“", "”")}) {
    if (!value.starts_with(open)) continue;
    value.remove_prefix(open.size());
    if (value.ends_with(close)) value.remove_suffix(close.size());
    break;
  }
  return absl::StrReplaceAll({value.data(), value.size()}, {{"\\\\", "\\"}, {"\\\"", "\""}});
}

}  // namespace

bool StartsWithQuotedTag(std::string_view text) {
  if (TakeTagName(text).empty()) return false;
  SkipTagBlanks(text);
  return text.starts_with('"');
}

bool StartsWithTag(std::string_view text) {
  std::string_view rest = text;
  return StartsWithQuotedTag(text) ||
         (!TakeTagName(rest).empty() && (rest.starts_with(' ') || rest.starts_with('\t')));
}

std::optional<Result> ParsePgnResult(std::string_view text) {
  static const std::map<std::string, Result, std::less<>> kSpellings = [] {
    std::map<std::string, Result, std::less<>> spellings;
    const auto add = [&](Result result, std::string_view words) {
      for (const std::string_view word : Words(words)) spellings.emplace(word, result);
    };
    add(Result::kOngoing, "* 未知");
    add(Result::kFirstWins, "1-0 1:0 红胜 紅勝 红先胜 紅先勝 先胜 先勝");
    add(Result::kSecondWins, "0-1 0:1 黑胜 黑勝 红先负 紅先負 先负 先負");
    add(Result::kDraw, "1/2-1/2 1/2 ½-½ 0.5-0.5 和 和棋 和局 红先和 紅先和 先和");
    return spellings;
  }();
  const auto found = kSpellings.find(text);
  if (found == kSpellings.end()) return std::nullopt;
  return found->second;
}

absl::StatusOr<PgnTagPair> TakeTag(Cursor& cursor) {
  const std::string_view start = cursor.rest().substr(0, kMaxRecordTextLength);
  std::string_view line = start.substr(0, start.find('\n'));
  // A value that was pasted from a file's line can end with that line's end.
  if (const size_t next = start.find_first_not_of(kWhitespace, line.size());
      next != std::string_view::npos && start.substr(next).starts_with("\"]") &&
      std::ranges::count(line, '"') % 2 == 1) {
    line = start.substr(0, next + 2);
  }
  const std::string_view whole = line;
  const std::string_view name = TakeTagName(line);
  if (name.empty()) return BadInput("{} is not a tag such as [Red \"name\"]", Quoted(whole));
  SkipTagBlanks(line);
  const size_t end = FindTagEnd(line);
  if (end == std::string_view::npos) return Unclosed(fmt::format("the tag {}", Quoted(name)));
  cursor.Take(whole.size() - line.size() + end + 1);
  return PgnTagPair{Lower(name), Unquoted(line.substr(0, end))};
}

absl::Status PgnHeader::Add(PgnTagPair tag) {
  if (tags_.size() == kMaxRecordTags) {
    return BadInput("the game has more than the limit of {} tags", kMaxRecordTags);
  }
  tags_.push_back(std::move(tag));
  return absl::OkStatus();
}

bool PgnHeader::Precedes(std::string_view name) const {
  return Has(name) && (IndexOf(name) == 0 || name == "red" || name == "white" || name == "black" ||
                       name == "result" || name == "fen");
}

size_t PgnHeader::IndexOf(std::string_view name) const {
  return std::ranges::find(tags_, name, &PgnTagPair::name) - tags_.begin();
}

std::string PgnHeader::Value(std::string_view name) const {
  const size_t index = IndexOf(name);
  const std::string_view value = index < tags_.size() ? Trim(tags_[index].value) : "";
  return std::string(value == "?" ? "" : value);
}

void PgnHeader::FillGame(Draft& draft) const {
  const std::string rules = Value("rules");
  for (const std::string_view word : Words(rules)) {
    // Other programs put prose in this tag.
    if (const size_t equals = word.find('='); equals != std::string_view::npos) {
      draft.rules[Lower(word.substr(0, equals))] = word.substr(equals + 1);
    }
  }
  const std::string named = Lower(Value(Value("variant").empty() ? "game" : "variant"));
  for (const GameType* type : GameTypes()) {
    const auto other_name = type->records.pgn_names.find(named);
    if (other_name != type->records.pgn_names.end()) {
      draft.rules.insert(other_name->second.begin(), other_name->second.end());
    } else if (named != type->name) {
      continue;
    }
    draft.game = type->name;
    return;
  }
  draft.game = Value("variant").empty() ? RecognizeGame(draft) : named;
}

std::string PgnHeader::RecognizeGame(const Draft& draft) const {
  RecordClues clues{.has_fen = !draft.record.fen.empty()};
  for (const PgnTagPair& tag : tags_) clues.tags.push_back(tag.name);
  for (const DraftMove& move : draft.moves) clues.moves.push_back(move.move.text);
  for (const GameType* type : GameTypes()) {
    if (type->records.recognizes(clues)) return type->name;
  }
  return draft.moves.empty() ? "" : GameTypes().front()->name;
}

absl::Status PgnHeader::FillResult(Record& record) const {
  std::string text = FoldToAscii(Value("result"));
  std::erase(text, ' ');
  if (text.empty()) return absl::OkStatus();
  const std::optional<Result> result = ParsePgnResult(text);
  if (!result) return BadInput("the result {} is not 1-0, 0-1, 1/2-1/2 or *", Quoted(text));
  if (*result == Result::kOngoing) return absl::OkStatus();
  if (record.result != Result::kOngoing && record.result != *result) {
    return BadInput("the Result tag says {}, but the moves end in {}; correct one of them",
                    ResultText(*result), ResultText(record.result));
  }
  record.result = *result;
  return absl::OkStatus();
}

absl::Status PgnHeader::Fill(Draft& draft) const {
  Record& record = draft.record;
  record.event = Value("event");
  record.round = Value("round") == "-" ? "" : Value("round");
  record.date = ReadDate(Value("date"));
  record.fen = FoldToAscii(Value("fen"));
  record.reason = Value("termination");
  record.players = {Value(Value("red").empty() ? "white" : "red"), Value("black")};
  for (const Side side : kSides) {
    std::string control = Value(side == kFirst ? "whitetimecontrol" : "blacktimecontrol");
    if (control.empty()) control = Value("timecontrol");
    if (control != "-") record.time_controls[side] = control;
    for (const auto& [ending, part] : kVersionTags)
      record.versions[side].*part = Value((side == kFirst ? "white" : "black") + Lower(ending));
  }
  RETURN_IF_ERROR(FillResult(record));
  FillGame(draft);
  const absl::StatusOr<const GameType*> type = FindGameType(draft.game);
  if (!type.ok()) return absl::OkStatus();
  const RecordConventions& conventions = (*type)->records;
  if (conventions.white_is_second(draft.rules)) {
    std::swap(record.players[kFirst], record.players[kSecond]);
    std::swap(record.time_controls[kFirst], record.time_controls[kSecond]);
    std::swap(record.versions[kFirst], record.versions[kSecond]);
    if (record.result == Result::kFirstWins || record.result == Result::kSecondWins) {
      record.result = WinFor(record.result == Result::kFirstWins ? kSecond : kFirst);
    }
  }
  if (record.fen.empty() && !draft.moves.empty() && draft.moves.front().side == kSecond)
    record.fen = conventions.second_side_start;
  return absl::OkStatus();
}

}  // namespace leitai
