#include "engine/formats/importer.h"

#include <absl/strings/str_replace.h>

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

// With single, plain spaces between its words.
std::string PlainName(const std::string& name) {
  const std::string spaced = absl::StrReplaceAll(name, {{"\u3000", " "}, {"\u200B", ""}});
  std::string plain;
  for (const std::string_view word : Words(spaced)) AppendWord(plain, word);
  return plain;
}

// Other programs name a forfeit in their own words, as the ending or in a closing comment.
void RecognizeForfeit(Record& record) {
  struct Phrase {
    std::string_view words;
    std::string_view reason;
    bool in_comments;
  };
  constexpr auto kPhrases = std::to_array<Phrase>({
      {"time forfeit", kTimeForfeit, true},
      {" on time", kTimeForfeit, true},
      {"time", kTimeForfeit, false},
      {"超时", kTimeForfeit, true},
      {"超時", kTimeForfeit, true},
      {"illegal move", kIllegalMove, true},
      {"invalid move", kIllegalMove, true},
      {"rules infraction", kIllegalMove, false},
      {"disconnect", kCrash, true},
      {"opponent crash", kCrash, true},
      {"crash", kCrash, false},
      {"abandoned", kCrash, false},
      {"connection stalls", kHang, true},
      {"stalled", kHang, false},
      {"forfeit", kForfeit, false},
  });
  if (record.result == Result::kOngoing || record.result == Result::kDraw) return;
  if (IsForfeit(record.reason)) return;
  const std::string said = Lower(record.reason.empty() ? record.detail : record.reason);
  if (said.starts_with("resign")) return;
  for (const Phrase& phrase : kPhrases) {
    if (said.find(phrase.words) == std::string::npos) continue;
    if (record.reason.empty() && !phrase.in_comments) continue;
    record.reason = phrase.reason;
    return;
  }
}

// Checks the games of a file.
class Importer {
 public:
  Importer(const ImportRequest& request, Cursor& cursor) : request_(request), cursor_(cursor) {}

  absl::Status Run(const LineVisitor& visit) {
    bool found = false;
    const auto take = [&](const absl::StatusOr<Draft>& draft) {
      found = true;
      RETURN_IF_ERROR(cursor_.failure());
      const absl::StatusOr<ImportedGame> game =
          draft.ok() ? Check(*draft, kMainLine) : draft.status();
      if (game.ok()) {
        RETURN_IF_ERROR(visit(*game, draft->line));
        return VisitVariations(*draft, visit);
      }
      if (!request_.options.leave_out) return game.status();
      request_.options.leave_out(game.status());
      return absl::OkStatus();
    };
    // Files of different forms may have been joined.
    while (!cursor_.done()) {
      auto* read = ReadPgn;
      if (IsSgf(cursor_.rest())) read = ReadSgf;
      if (IsPsq(cursor_.rest())) read = ReadPsq;
      RETURN_IF_ERROR(read(cursor_, take));
    }
    if (found) return absl::OkStatus();
    RETURN_IF_ERROR(cursor_.failure());
    absl::Status empty = BadInput("{}: there is no game in PGN, SGF or .psq form", cursor_.name());
    if (!request_.options.leave_out) return empty;
    request_.options.leave_out(empty);
    return absl::OkStatus();
  }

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

  absl::Status VisitVariations(const Draft& draft, const LineVisitor& visit) {
    for (int i = 0; i < std::ssize(draft.variations); ++i) {
      const Variation& variation = draft.variations[i];
      if (variation.start >= request_.variations_before || variation.moves.empty()) continue;
      if (const absl::StatusOr<ImportedGame> game = Check(draft, i); game.ok()) {
        RETURN_IF_ERROR(visit(*game, variation.moves.front().line));
      } else {
        request_.leave_out_variation(game.status());
      }
    }
    return absl::OkStatus();
  }

  // Ranks are counted from 0 or from 1, and only the moves tell which. The way of the
  // game before is tried first.
  absl::StatusOr<ImportedGame> Check(const Draft& draft, int variation) {
    size_t played = 0;
    absl::StatusOr<ImportedGame> game = Replay(draft, variation, first_rank_, played);
    if (game.ok() || variation != kMainLine) return game;
    size_t played_otherwise = 0;
    absl::StatusOr<ImportedGame> other =
        Replay(draft, variation, 1 - first_rank_, played_otherwise);
    if (other.ok()) first_rank_ = 1 - first_rank_;
    return other.ok() || played_otherwise > played ? other : game;
  }

  absl::StatusOr<ImportedGame> Replay(const Draft& draft, int variation, int first_rank,
                                      size_t& played) {
    ImportedGame imported{.record = draft.record, .place = cursor_.Place(draft.line)};
    Record& record = imported.record;
    ASSIGN_OR_RETURN(imported.game, At(imported.place, GameOf(draft)));
    const Game& game = *imported.game;
    ASSIGN_OR_RETURN(const auto position, At(imported.place, game.Start(record.fen)));
    if (!record.fen.empty()) {
      ASSIGN_OR_RETURN(const auto normal, game.Start(""));
      record.fen = position->start_fen() == normal->start_fen() ? "" : position->start_fen();
    }
    const NotationReader reader = game.type().records.make_reader(first_rank);
    record.moves.reserve(draft.PliesOf(variation));
    for (const DraftMove* written : draft.MovesOf(variation)) {
      const absl::StatusOr<Move> move = ReadMove(game, *position, reader, *written);
      if (!move.ok()) {
        return BadInput("{}: move {}: {}{}", cursor_.Place(written->line), position->plies() + 1,
                        MessageOf(move.status()), RuleAdvice(draft, *position));
      }
      record.moves.emplace_back(written->move).text = position->MoveText(*move);
      position->Play(*move);
      ++played;
    }
    Conclude(draft, *position, imported);
    return imported;
  }

  static void Conclude(const Draft& draft, const Position& position, ImportedGame& imported) {
    Record& record = imported.record;
    for (std::string& name : record.players) name = PlainName(name);
    imported.board = position.outcome();
    if (draft.result_from_board && (imported.board.over() || draft.is_decided)) {
      const Outcome outcome =
          imported.board.over() ? imported.board : LossFor(position.turn(), kForfeit);
      record.result = outcome.result;
      record.reason = outcome.reason;
    }
    if (imported.board.result != record.result) RecognizeForfeit(record);
    imported.contradicts_board = imported.board.over() && record.result != Result::kOngoing &&
                                 record.result != imported.board.result &&
                                 position.LegalMoves().empty();
  }

  static absl::StatusOr<Move> ReadMove(const Game& game, const Position& position,
                                       const NotationReader& reader, const DraftMove& written) {
    if (written.side && *written.side != position.turn()) {
      const std::array<std::string, 2>& sides = game.type().side_names;
      return BadInput("{} is given as {}'s, but {} is to move", Quoted(written.move.text),
                      sides[*written.side], sides[position.turn()]);
    }
    return reader(position, written.move.text);
  }

  // A game that goes on after its end was most likely played under another rule.
  std::string_view RuleAdvice(const Draft& draft, const Position& position) const {
    const bool assumed = game_->rules().Texts().contains("rule") && !draft.rules.contains("rule");
    return assumed && position.outcome().over() ? "; the file names no rule, so check --rule" : "";
  }

  const ImportRequest& request_;
  Cursor& cursor_;
  // The last game's, which the next most likely shares.
  std::shared_ptr<const Game> game_;
  SettingTexts rules_;
  int first_rank_ = 0;
};

}  // namespace

bool IsRecordText(std::string_view text) { return IsPsq(text) || IsSgf(text) || HasPgnTags(text); }

absl::Status ImportGames(Cursor& cursor, const ImportRequest& request, const LineVisitor& visit) {
  return Importer(request, cursor).Run(visit);
}

}  // namespace leitai
