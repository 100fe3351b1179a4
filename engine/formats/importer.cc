#include "engine/formats/importer.h"

#include <absl/strings/str_replace.h>

#include "base/encoding.h"
#include "base/text.h"
#include "engine/formats/draft.h"
#include "engine/formats/notations.h"
#include "engine/formats/pgn.h"
#include "engine/formats/psq.h"
#include "engine/formats/sgf.h"
#include "engine/registry.h"

namespace leitai {
namespace {

using LineVisitor = std::function<absl::Status(const ImportedGame&, int64_t)>;

struct ForeignFormat {
  std::string_view start;
  std::string_view name;
  std::string_view advice;
};

constexpr std::string_view kConvert = "save it as PGN, SGF or lines of text";
constexpr std::string_view kUnpack = "unpack it first";
constexpr auto kBinaryFormats = std::to_array<ForeignFormat>({
    {"XQ", "an XQF record", kConvert},
    {"CCBridge Record", "a CCBridge record (CBR)", kConvert},
    {"CCBridgeLibrary", "a CCBridge library (CBL)", kConvert},
    {"\xFFRenLib", "a RenLib library (LIB)", kConvert},
    {"SQLite format 3", "an SQLite database, such as an OBK book", kConvert},
    {"\x04\x22\x4D\x18", "an LZ4 file, such as a Yixin database", kConvert},
    {"PK\x03\x04", "a ZIP archive", kUnpack},
    {"Rar!", "a RAR archive", kUnpack},
    {"7z\xBC\xAF", "a 7-Zip archive", kUnpack},
    {"\x1F\x8B", "a gzip file", kUnpack},
    {"BZh", "a bzip2 file", kUnpack},
    {"\xFD\x37zXZ", "an xz file", kUnpack},
    {"\x28\xB5\x2F\xFD", "a Zstandard file", kUnpack},
});
constexpr auto kOtherTextFormats = std::to_array<ForeignFormat>({
    {"<?xml", "XML, such as a RIF or CBF database", kConvert},
    {"[DhtmlXQ", "a DhtmlXQ record", kConvert},
});

template <size_t kSize>
absl::Status RefuseFormats(std::string_view content,
                           const std::array<ForeignFormat, kSize>& formats) {
  for (const auto& [start, name, advice] : formats) {
    if (content.starts_with(start)) {
      return BadInput("this is {}, which Leitai does not read; {}", name, advice);
    }
  }
  return absl::OkStatus();
}

// Checks the games of one reading of a file.
class Importer {
 public:
  Importer(const ImportRequest& request, std::string_view text)
      : request_(request), cursor_(text, request.name) {}

  absl::Status Run(const LineVisitor& visit) {
    auto* read = ReadPgn;
    if (IsSgf(cursor_.rest())) read = ReadSgf;
    if (IsPsq(cursor_.rest())) read = ReadPsq;
    bool found = false;
    RETURN_IF_ERROR(read(cursor_, [&](Draft draft) {
      found = true;
      const int64_t line = draft.line;
      const absl::StatusOr<ImportedGame> imported = Check(std::move(draft));
      return imported.ok() ? visit(*imported, line) : imported.status();
    }));
    if (found) return absl::OkStatus();
    return BadInput("{}: there is no game in PGN, SGF or .psq form", request_.name);
  }

  // How far the reading got: the moves that were right, and then the line.
  std::pair<int64_t, int64_t> progress() const { return {moves_, cursor_.line()}; }

 private:
  absl::StatusOr<std::shared_ptr<const Game>> GameOf(const Draft& draft) {
    const ImportOptions& options = request_.options;
    const GameType* type = GameTypes().front();
    if (!options.game.empty()) {
      ASSIGN_OR_RETURN(type, FindGameType(options.game));
    }
    if (!draft.game.empty()) {
      ASSIGN_OR_RETURN(const GameType* written, FindGameType(draft.game));
      if (!options.game.empty() && written != type) {
        return BadInput("this game is {0}, not {1}; use --game {0}", written->name, type->name);
      }
      type = written;
    }
    SettingTexts rules = request_.default_rules;
    for (const SettingTexts* texts : {&draft.rules, &options.rules}) {
      for (const auto& [name, value] : *texts) rules[Lower(name)] = value;
    }
    if (game_ == nullptr || &game_->type() != type || rules != rules_) {
      ASSIGN_OR_RETURN(game_, MakeGame(type->name, rules));
      rules_ = std::move(rules);
    }
    return game_;
  }

  absl::StatusOr<ImportedGame> Check(Draft draft) {
    ImportedGame imported{.record = std::move(draft.record), .place = cursor_.Place(draft.line)};
    Record& record = imported.record;
    ASSIGN_OR_RETURN(imported.game, At(imported.place, GameOf(draft)));
    const Game& game = *imported.game;
    ASSIGN_OR_RETURN(const auto position, At(imported.place, game.Start(record.fen)));
    if (!record.fen.empty()) {
      ASSIGN_OR_RETURN(const auto normal, game.Start(""));
      record.fen = position->start_fen() == normal->start_fen() ? "" : position->start_fen();
    }
    NotationReader reader;
    record.moves.reserve(draft.moves.size());
    for (DraftMove& written : draft.moves) {
      const absl::StatusOr<Move> move = ReadMove(game, *position, reader, written);
      if (!move.ok()) {
        return BadInput("{}: move {}: {}{}", cursor_.Place(written.line), position->plies() + 1,
                        MessageOf(move.status()), RuleAdvice(draft, *position));
      }
      written.move.text = position->MoveText(*move);
      record.moves.push_back(std::move(written.move));
      position->Play(*move);
      ++moves_;
    }
    if (draft.result_from_board) {
      record.result = position->outcome().result;
      record.reason = position->outcome().reason;
    }
    return imported;
  }

  static absl::StatusOr<Move> ReadMove(const Game& game, const Position& position,
                                       NotationReader& reader, const DraftMove& written) {
    if (written.side && *written.side != position.turn()) {
      const std::array<std::string, 2>& sides = game.type().side_names;
      return BadInput("{} is given as {}'s, but {} is to move", Quoted(written.move.text),
                      sides[*written.side], sides[position.turn()]);
    }
    return reader.Read(position, written.move.text);
  }

  // A game that goes on after its end was most likely played under another rule.
  std::string_view RuleAdvice(const Draft& draft, const Position& position) const {
    const bool assumed = game_->rules().Texts().contains("rule") && !draft.rules.contains("rule");
    return assumed && position.outcome().over() ? "; the file names no rule, so check --rule" : "";
  }

  const ImportRequest& request_;
  Cursor cursor_;
  // The last game's, which the next most likely shares.
  std::shared_ptr<const Game> game_;
  SettingTexts rules_;
  int64_t moves_ = 0;
};

}  // namespace

absl::StatusOr<std::vector<std::string>> DecodeGameFile(std::string_view bytes) {
  absl::StatusOr<std::vector<std::string>> readings = DecodeText(bytes);
  if (!readings.ok()) {
    RETURN_IF_ERROR(RefuseFormats(bytes, kBinaryFormats));
    return readings;
  }
  RETURN_IF_ERROR(RefuseFormats(Trim(readings->front()), kOtherTextFormats));
  // Text that is copied from a web page has no-break spaces wherever spaces stood.
  for (std::string& reading : *readings) absl::StrReplaceAll({{"\u00A0", " "}}, &reading);
  return readings;
}

bool IsRecordText(std::string_view text) { return IsPsq(text) || IsSgf(text) || HasPgnTags(text); }

absl::Status ImportGames(const std::vector<std::string>& readings, const ImportRequest& request,
                         const LineVisitor& visit) {
  if (readings.size() == 1) return Importer(request, readings.front()).Run(visit);
  // No game may be visited twice, so readings are tried out first. If all fail, the one that got
  // furthest has the error that makes sense.
  const std::string* best = nullptr;
  std::pair<int64_t, int64_t> furthest;
  for (const std::string& reading : readings) {
    Importer trial(request, reading);
    const bool right = trial.Run([](const auto&, int64_t) { return absl::OkStatus(); }).ok();
    if (right || best == nullptr || trial.progress() > furthest) {
      best = &reading;
      furthest = trial.progress();
    }
    if (right) break;
  }
  return Importer(request, *best).Run(visit);
}

}  // namespace leitai
