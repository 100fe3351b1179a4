// The routes that ask the referee or a built-in engine about a game. They store nothing.
#include <algorithm>
#include <array>
#include <memory>

#include "base/encoding.h"
#include "base/status.h"
#include "base/text.h"
#include "base/time.h"
#include "dashboard/routes/analysis_queue.h"
#include "dashboard/routes/json_body.h"
#include "dashboard/routes/routes.h"
#include "dashboard/server/route.h"
#include "engine/formats/game_file.h"
#include "engine/formats/notations.h"
#include "engine/formats/reader.h"
#include "engine/formats/record.h"
#include "engine/formats/writer.h"
#include "engine/game/adjudication.h"
#include "engine/game/analysis.h"
#include "engine/game/engine.h"
#include "engine/game/game.h"
#include "engine/game/notation.h"
#include "engine/game/position.h"
#include "engine/game/settings.h"
#include "engine/game/types.h"
#include "engine/registry.h"
#include "job/report/catalog_json.h"
#include "job/report/json.h"
#include "job/report/position_json.h"
#include "job/spec/setup.h"
#include "leitai/v1/admin.pb.h"

namespace leitai {
namespace {

constexpr size_t kMaxLoadedGames = 200;

// A game from its start, as a request gives it.
struct PostedLine {
  JsonBody body;
  std::shared_ptr<const Game> game;
  std::string fen;
  std::unique_ptr<Position> position;
};

absl::StatusOr<PostedLine> ReadLine(const WebRequest& request, std::vector<std::string> keys) {
  keys.insert(keys.end(), {"game", "rules", "fen", "moves"});
  PostedLine line;
  ASSIGN_OR_RETURN(line.body, JsonBody::Parse(request.body, keys));
  ASSIGN_OR_RETURN(const std::string game, line.body.Text("game"));
  ASSIGN_OR_RETURN(const SettingTexts rules, line.body.Pairs("rules"));
  ASSIGN_OR_RETURN(line.fen, line.body.Text("fen"));
  ASSIGN_OR_RETURN(const std::vector<std::string> moves, line.body.Texts("moves"));
  if (moves.size() > kMaxGamePlies) return BadInput("a game is limited to {} plies", kMaxGamePlies);
  ASSIGN_OR_RETURN(line.game, MakeGame(game, rules));
  ASSIGN_OR_RETURN(line.position, At("fen", line.game->Start(line.fen)));
  for (const std::string& text : moves) {
    const absl::StatusOr<Move> move =
        line.game->type().records.make_reader(0)(*line.position, FoldToAscii(text));
    if (!move.ok()) return At(fmt::format("move {}", line.position->plies() + 1), move.status());
    line.position->Play(*move);
  }
  return line;
}

Record RecordOfLine(const PostedLine& line) {
  const Outcome outcome = line.position->outcome();
  Record record{.fen = line.fen.empty() ? "" : line.position->start_fen(),
                .result = outcome.result,
                .reason = std::string(outcome.reason)};
  for (const Move move : line.position->moves())
    record.moves.push_back({line.position->MoveText(move)});
  return record;
}

absl::StatusOr<WebReply> JudgeLine(const WebRequest& request) {
  ASSIGN_OR_RETURN(const PostedLine line, ReadLine(request, {}));
  const Position& last = *line.position;
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, line.game->Start(line.fen));
  Json positions = Json::array({PositionJson(*line.game, *position)});
  for (const Move move : last.moves()) {
    position->Play(move);
    positions.push_back(PositionJson(*line.game, *position));
  }
  Json notations = Json::object();
  const Record record = RecordOfLine(line);
  for (const Notation& notation : line.game->type().records.notations) {
    if (notation.is_coordinates) continue;
    ASSIGN_OR_RETURN(const WrittenMoves written, WriteMoves(*line.game, record, notation.name));
    notations[notation.name] = written.texts;
  }
  return JsonReply(
      {{"game", line.game->type().name},
       {"rules", RulesJson(SpecForGame(*line.game).rules())},
       {"fen", OrNull(std::string_view(record.fen))},
       {"moves", MovesJson(last, last.moves())},
       {"notations", std::move(notations)},
       {"positions", std::move(positions)},
       {"legal", last.outcome().over() ? Json::array() : MovesJson(last, last.LegalMoves())},
       {"winning_line", MovesJson(last, last.WinningLine())}});
}

absl::StatusOr<WebReply> AnalyzeLine(AnalysisQueue& queue, const WebRequest& request) {
  ASSIGN_OR_RETURN(const PostedLine line,
                   ReadLine(request, {"engine", "settings", "movetime", "depth", "nodes", "seed"}));
  ASSIGN_OR_RETURN(const std::string name, line.body.Text("engine"));
  ASSIGN_OR_RETURN(const EngineType* type, line.game->type().FindEngine(name));
  ASSIGN_OR_RETURN(const SettingTexts given, line.body.Pairs("settings"));
  ASSIGN_OR_RETURN(const Settings settings, Settings::Resolve(type->settings, given, type->name));
  if (!settings.file_name().empty()) return BadInput("network: the dashboard reads no file here");
  ASSIGN_OR_RETURN(const auto seconds,
                   line.body.Number("movetime", 0.001, Seconds(AnalysisQueue::kMaxThinkTime)));
  ASSIGN_OR_RETURN(const auto depth, line.body.Int("depth", 0, kMaxDepth));
  ASSIGN_OR_RETURN(const auto seed, line.body.Int("seed", 0, INT64_MAX));
  ASSIGN_OR_RETURN(const auto nodes, line.body.Int("nodes", 1, INT64_MAX));
  const Limits limits{
      .depth = depth, .nodes = nodes, .move_time = FromSeconds(seconds.value_or(1))};
  if (AnalysisQueue::HasTooLargeHash(settings))
    return BadInput("hash: the dashboard allows up to {}", AnalysisQueue::kMaxHashMegabytes);
  ASSIGN_OR_RETURN(const Analysis analysis, queue.Run([&] {
    return Analyzer(*line.game, *type, settings, seed.value_or(0)).Analyze(*line.position, limits);
  }));
  return JsonReply(AnalysisJson(analysis, *line.position));
}

absl::StatusOr<WebReply> WriteLine(const WebRequest& request) {
  ASSIGN_OR_RETURN(const PostedLine line,
                   ReadLine(request, {"first", "second", "result", "format", "notation"}));
  Record record = RecordOfLine(line);
  ASSIGN_OR_RETURN(record.players[kFirst], line.body.Text("first"));
  ASSIGN_OR_RETURN(record.players[kSecond], line.body.Text("second"));
  ASSIGN_OR_RETURN(const std::string claimed, line.body.Text("result"));
  if (!claimed.empty()) {
    const std::array results = {Result::kOngoing, Result::kFirstWins, Result::kSecondWins,
                                Result::kDraw};
    const auto* found = std::ranges::find(results, claimed, ResultText);
    if (found == results.end())
      return BadInput("result: {} is not 1-0, 0-1, 1/2-1/2 or *", Quoted(claimed));
    // People play on after a ruling, or settle it otherwise, but no result undoes a mate or a five.
    if (*found != Result::kOngoing && *found != record.result &&
        !line.position->LegalMoves().empty()) {
      record.result = *found;
      record.reason.clear();
    }
  }
  ASSIGN_OR_RETURN(const std::string format, line.body.Text("format"));
  ASSIGN_OR_RETURN(const std::string notation, line.body.Text("notation"));
  return RecordReply(*line.game, record, format.empty() ? "pgn" : format, notation);
}

absl::StatusOr<WebReply> LoadRecords(const WebRequest& request) {
  const std::string name = Printable(request.Parameter("name"), 100);
  Json games = Json::array();
  bool more = false;
  const absl::Status read =
      ParseRecords(request.body, name.empty() ? "the record" : name,
                   {.encoding = request.Parameter("encoding")}, [&](const ImportedGame& imported) {
                     more = games.size() == kMaxLoadedGames;
                     if (more) return absl::CancelledError();
                     const Record& record = imported.record;
                     Json moves = Json::array();
                     for (const RecordedMove& move : record.moves) moves.push_back(move.text);
                     games.push_back({{"game", imported.game->type().name},
                                      {"rules", RulesJson(SpecForGame(*imported.game).rules())},
                                      {"fen", OrNull(std::string_view(record.fen))},
                                      {"moves", std::move(moves)},
                                      {"first", record.players[kFirst]},
                                      {"second", record.players[kSecond]},
                                      {"result", ResultText(record.result)}});
                     return absl::OkStatus();
                   });
  if (!more) RETURN_IF_ERROR(read);
  return JsonReply({{"games", std::move(games)}, {"more", more}});
}

absl::StatusOr<WebReply> DecodeFile(const WebRequest& request) {
  ASSIGN_OR_RETURN(GameFile file, GameFile::Open(request.body, request.Parameter("encoding")));
  ASSIGN_OR_RETURN(const std::string text, file.Rest());
  return WebReply{kPlainText, text};
}

}  // namespace

absl::StatusOr<WebReply> RecordReply(const Game& game, const Record& record,
                                     const std::string& format, const std::string& notation) {
  const auto found = std::ranges::find(RecordFormats(), format, &RecordFormat::name);
  if (found == RecordFormats().end())
    return BadInput("format: {} is not pgn, sgf, psq or csv", Quoted(format));
  ASSIGN_OR_RETURN(
      const std::string text,
      found->write(game, record, notation.empty() ? WriteOptions{} : WriteOptions{notation}));
  return WebReply{kPlainText, found->header + text};
}

std::vector<Route> BoardRoutes(const std::shared_ptr<AnalysisQueue>& queue) {
  constexpr Route::Method kPost = Route::Method::kPost;
  return {{Route::Method::kGet, "/api/v1/engines", v1::ROLE_READER,
           [](const WebRequest&) { return JsonReply(EnginesJson(GameTypes())); }},
          {kPost, "/api/v1/judge", v1::ROLE_READER, JudgeLine},
          {kPost, "/api/v1/analyze", v1::ROLE_READER,
           [queue](const WebRequest& request) { return AnalyzeLine(*queue, request); }},
          {kPost, "/api/v1/records/write", v1::ROLE_READER, WriteLine},
          {kPost, "/api/v1/records/read", v1::ROLE_READER, LoadRecords},
          {kPost, "/api/v1/text", v1::ROLE_READER, DecodeFile}};
}

}  // namespace leitai
