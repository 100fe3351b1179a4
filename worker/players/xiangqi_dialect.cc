#include "worker/players/xiangqi_dialect.h"

#include "base/text.h"
#include "engine/xiangqi/notation.h"

namespace leitai {

absl::StatusOr<Move> XiangqiProtocol::ReadMove(const Position& position,
                                               std::string_view text) const {
  const std::optional<Move> move = xiangqi::ParseIccs(text, FirstRank());
  if (!move) return BadInput("{} is not a move", Quoted(text));
  RETURN_IF_ERROR(xiangqi::Position::Of(position).CheckLegal(*move));
  return *move;
}

std::string XiangqiProtocol::MoveWord(Move move) const {
  return xiangqi::IccsText(move, FirstRank());
}

std::string XiangqiProtocol::FenWords(const xiangqi::Setup& setup) const {
  return FenText(setup,
                 dialect().letters() == "he" ? xiangqi::Letters::kHE : xiangqi::Letters::kNB);
}

std::string XiangqiProtocol::BareFen(const Position& position) const {
  return FenWords({.board = xiangqi::Position::Of(position).board()});
}

std::vector<Move> XiangqiProtocol::ReadLine(std::string_view words) const {
  std::vector<Move> line;
  while (const std::optional<Move> move = xiangqi::ParseIccs(TakeWord(words), FirstRank())) {
    line.push_back(*move);
  }
  return line;
}

std::vector<OptionValue> XiangqiProtocol::RuleOptions(
    const std::vector<ListedOption>& listed) const {
  const Settings& rules = job().game->rules();
  const int quiet_plies = rules.Get("no_capture_plies");
  const ListedOption* limit = FindOption(listed, "Rule60MaxPly");
  // With no such option, the limit is sixty moves. An engine that cannot be told of a later draw
  // does better to know of none.
  const int64_t most_plies = limit == nullptr ? 120 : limit->max.value_or(INT64_MAX);
  const int64_t least_plies = limit == nullptr ? 0 : limit->min.value_or(0);
  const std::vector<OptionValue> all = {
      {"Repetition Rule", rules.Get("chase") != 0 ? "AsianRule" : "AllowChase"},
      {"Sixty Move Rule", quiet_plies <= most_plies ? "true" : "false"},
      {"Rule60MaxPly",
       std::to_string(std::max(least_plies, std::min<int64_t>(quiet_plies, most_plies)))}};
  std::vector<OptionValue> wanted;
  for (const OptionValue& rule : all) {
    const ListedOption* option = FindOption(listed, rule.name);
    if (option != nullptr && option->Spell(rule.value).ok()) wanted.push_back(rule);
  }
  return wanted;
}

std::vector<v1::Dialect> XiangqiDialects(std::string_view letters) {
  std::vector<v1::Dialect> dialects;
  for (const bool usual : {true, false}) {
    for (const char* ranks : {"0-9", "1-10"}) {
      v1::Dialect& dialect = dialects.emplace_back();
      dialect.set_ranks(ranks);
      dialect.set_letters((letters == "nb") == usual ? "nb" : "he");
    }
  }
  return dialects;
}

std::vector<Opening> XiangqiProbes() {
  // In the first, the only move is the horse's capture: it shows the ranks and the letters. In the
  // second, an engine that dropped the move answers for the wrong side.
  return {{.fen = "2b1k4/9/9/9/2N6/9/3r5/9/9/3K5 w - - 0 1"}, {.moves = "a3a4 i6i5 i0i1"}};
}

}  // namespace leitai
