#include "proto/wire/convert.h"

#include <algorithm>
#include <cstdlib>

#include "base/text.h"

namespace leitai {
namespace {

// A column begins at its first reported entry, which is when the earlier ones are filled in.
template <typename Column, typename Value>
void AppendEntry(Column& column, int move, std::optional<Value> value, Value absent) {
  if (!value && column.empty()) return;
  column.Resize(move, absent);
  column.Add(value.value_or(absent));
}

template <typename Column>
bool ColumnIsSound(const Column& column, int moves, int64_t min, int64_t max) {
  return (column.empty() || column.size() == moves) &&
         std::ranges::all_of(column, [&](int64_t entry) { return entry >= min && entry <= max; });
}

}  // namespace

std::string LeitaiVersion() { return LEITAI_VERSION; }

std::string EnumWord(std::string_view name, std::string_view prefix) {
  return name.empty() || name.ends_with("_UNSPECIFIED") ? "" : Lower(name.substr(prefix.size()));
}

google::protobuf::Duration ToWire(Duration time) {
  google::protobuf::Duration message;
  message.set_seconds(time / 1s);
  message.set_nanos(static_cast<int32_t>((time % 1s).count()));
  return message;
}

Duration FromWire(const google::protobuf::Duration& time) {
  const int64_t most = kMaxDuration / 1s + 1;
  return std::chrono::seconds(std::clamp(time.seconds(), -most, most)) + Duration(time.nanos());
}

v1::Opening ToWire(const Opening& opening) {
  v1::Opening message;
  message.set_fen(opening.fen);
  message.set_moves(opening.moves);
  return message;
}

Opening FromWire(const v1::Opening& opening) { return {opening.fen(), opening.moves()}; }

v1::TimeControl ToWire(const TimeControl& control) {
  v1::TimeControl message;
  *message.mutable_base() = ToWire(control.base);
  *message.mutable_increment() = ToWire(control.increment);
  message.set_period_moves(control.period_moves);
  return message;
}

TimeControl FromWire(const v1::TimeControl& control) {
  return {FromWire(control.base()), FromWire(control.increment()),
          static_cast<int>(control.period_moves())};
}

// The two enumerations have the same order.
v1::GameResult ToWire(Result result) { return static_cast<v1::GameResult>(result); }

Result FromWire(v1::GameResult result) {
  return v1::GameResult_IsValid(result) ? static_cast<Result>(result) : Result::kOngoing;
}

void AppendFigures(const Figures& figures, Duration time, v1::MoveFigures& columns) {
  const int move = columns.nanos_size();
  columns.add_nanos(time.count());
  AppendEntry(*columns.mutable_depths(), move, figures.depth, kNotReported);
  AppendEntry(*columns.mutable_nodes(), move, figures.nodes, int64_t{kNotReported});
  std::optional<int64_t> search_nanos;
  if (figures.search_time) search_nanos = figures.search_time->count();
  AppendEntry(*columns.mutable_search_nanos(), move, search_nanos, int64_t{kNotReported});
  std::optional<int> kind;
  if (figures.score) kind = figures.mate ? v1::SCORE_KIND_MATE : v1::SCORE_KIND_EVALUATION;
  AppendEntry(*columns.mutable_score_kinds(), move, kind, int{v1::SCORE_KIND_UNSPECIFIED});
  AppendEntry(*columns.mutable_scores(), move, figures.mate ? figures.mate : figures.score, 0);
}

bool FiguresAreSound(const v1::MoveFigures& columns, int moves) {
  const int64_t longest = 4 * kMaxDuration.count();
  return columns.nanos_size() == moves && columns.scores_size() == columns.score_kinds_size() &&
         ColumnIsSound(columns.nanos(), moves, 0, longest) &&
         ColumnIsSound(columns.search_nanos(), moves, kNotReported, longest) &&
         ColumnIsSound(columns.depths(), moves, kNotReported, INT32_MAX) &&
         ColumnIsSound(columns.nodes(), moves, kNotReported, INT64_MAX) &&
         ColumnIsSound(columns.scores(), moves, -kMaxEvaluation, kMaxEvaluation) &&
         ColumnIsSound(columns.score_kinds(), moves, v1::ScoreKind_MIN, v1::ScoreKind_MAX);
}

Side FirstToThink(const v1::GameRecord& record) {
  std::string_view fen = record.fen();
  TakeWord(fen);
  const uint32_t before = TakeWord(fen) == "b" ? 1 : 0;
  return (before + record.opening_plies()) % 2 == 0 ? kFirst : kSecond;
}

}  // namespace leitai
