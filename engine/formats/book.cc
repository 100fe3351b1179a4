#include "engine/formats/book.h"

#include <algorithm>
#include <unordered_set>

#include "base/encoding.h"
#include "base/text.h"
#include "engine/formats/draft.h"
#include "engine/formats/importer.h"
#include "engine/game/adjudication.h"
#include "engine/registry.h"

namespace leitai {
namespace {

std::string_view WithoutComment(std::string_view line) {
  line = Trim(line);
  if (line.starts_with(';') || line.starts_with('%')) return {};
  return Trim(line.substr(0, std::min(line.find('#'), line.find("//"))));
}

absl::StatusOr<std::optional<Opening>> ParseBookLine(const Game& game, std::string_view line) {
  if (line.size() > kMaxBookLineLength) {
    return BadInput("the line is longer than the limit of {} KiB", kMaxBookLineLength / kKibibyte);
  }
  const std::string folded = FoldToAscii(line);
  const std::string_view content = WithoutComment(folded);
  if (content.empty()) return std::nullopt;
  return game.ParseOpening(content);
}

std::string SizeNeeded(std::string_view size) {
  return fmt::format("this book needs --size {}", size);
}

// Advice for a line that is wrong only because the board is too small. Lines name no size, so this
// is the smallest usual one that takes `rest`, the book from that line on.
std::string BookSizeAdvice(const Game& game, std::string_view rest) {
  SettingTexts rules = game.rules().Texts();
  if (!rules.contains("size")) return "";
  std::vector<std::shared_ptr<const Game>> larger;
  for (const int size : {15, 20, 21, 22}) {
    rules["size"] = std::to_string(size);
    const auto other = MakeGame(game.type().name, rules);
    if (other.ok() && size > game.rules().Get("size")) larger.push_back(*other);
  }
  auto needed = larger.begin();
  for (Cursor cursor(rest, ""); !cursor.done();) {
    const bool first = cursor.line() == 1;
    const std::string_view line = cursor.TakeLine();
    const auto fits = std::find_if(
        needed, larger.end(), [&](const auto& other) { return ParseBookLine(*other, line).ok(); });
    if (fits != larger.end()) {
      needed = fits;
    } else if (first) {
      return "";
    } else {
      break;
    }
  }
  return "; " + SizeNeeded((*needed)->rules().Texts().at("size"));
}

class BookBuilder {
 public:
  BookBuilder(const Game& game, std::optional<int> most_plies)
      : game_(game), most_plies_(most_plies) {}

  Book Finish() && { return std::move(book_); }

  void LeaveOutVariation(const absl::Status& error) {
    if (book_.wrong_variations++ == 0) book_.first_wrong_variation = MessageOf(error);
  }

  absl::Status Add(Opening opening, int64_t line) {
    if (most_plies_) {
      std::string_view rest = opening.moves;
      for (int ply = 0; ply < *most_plies_; ++ply) TakeWord(rest);
      opening.moves.resize(opening.moves.size() - rest.size());
    }
    ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, game_.Open(opening));
    if (position->outcome().over() || position->plies() >= kMaxGamePlies) {
      if (book_.decided++ == 0) book_.first_decided_line = line;
    } else if (!seen_.insert(position->key()).second) {
      ++book_.duplicates;
    } else if (book_.openings.size() == kMaxOpenings) {
      return BadInput("the book has more than the limit of {} openings", kMaxOpenings);
    } else {
      book_.openings.push_back(std::move(opening));
    }
    return absl::OkStatus();
  }

 private:
  const Game& game_;
  std::optional<int> most_plies_;
  std::unordered_set<uint64_t> seen_;
  Book book_;
};

absl::StatusOr<Book> BookOfRecords(const Game& game, std::string_view text, const std::string& name,
                                   std::optional<int> most_plies) {
  const SettingTexts rules = game.rules().Texts();
  BookBuilder builder(game, most_plies);
  bool found = false;
  const auto add = [&](const ImportedGame& imported, int64_t line) {
    // On another board, the same points are another opening.
    if (const auto size = rules.find("size"); size != rules.end()) {
      const std::string written = imported.game->rules().Texts().at("size");
      if (written != size->second) {
        return BadInput("{0}: the game is on a {1}x{1} board; {2}", imported.place, written,
                        SizeNeeded(written));
      }
    }
    Opening opening{.fen = imported.record.fen};
    for (const RecordedMove& move : imported.record.moves) AppendWord(opening.moves, move.text);
    if (opening == Opening{}) return absl::OkStatus();
    found = true;
    return At(imported.place, builder.Add(std::move(opening), line));
  };
  const ImportRequest request{
      .options = {.game = game.type().name},
      .default_rules = rules,
      .variations_before = static_cast<size_t>(most_plies.value_or(kMaxGamePlies)),
      .leave_out_variation = [&](const absl::Status& error) { builder.LeaveOutVariation(error); }};
  Cursor cursor(text, name);
  RETURN_IF_ERROR(ImportGames(cursor, request, add));
  if (!found) return BadInput("{}: its games have neither moves nor positions", name);
  return std::move(builder).Finish();
}

}  // namespace

absl::StatusOr<Book> ParseBook(const Game& game, std::string_view text, std::string_view name,
                               std::optional<int> most_plies) {
  BookBuilder builder(game, most_plies);
  for (Cursor cursor(text, name); !cursor.done();) {
    const std::string_view rest = cursor.rest();
    const int64_t line = cursor.line();
    absl::StatusOr<std::optional<Opening>> opening = ParseBookLine(game, cursor.TakeLine());
    if (!opening.ok()) {
      return BadInput("{}: {}{}", cursor.Place(line), MessageOf(opening.status()),
                      BookSizeAdvice(game, rest));
    }
    if (!opening->has_value()) continue;
    if (const absl::Status status = builder.Add(**std::move(opening), line); !status.ok()) {
      return At(cursor.Place(line), status);
    }
  }
  return std::move(builder).Finish();
}

absl::StatusOr<Book> ParseBookFile(const Game& game, std::string_view bytes,
                                   const std::string& name, std::optional<int> most_plies,
                                   const std::string& encoding) {
  ASSIGN_OR_RETURN(GameFile file, At(name, GameFile::Open(bytes, encoding)));
  ASSIGN_OR_RETURN(const std::string text, At(name, file.Rest()));
  const bool is_record = IsRecordText(text);
  absl::StatusOr<Book> book = is_record ? BookOfRecords(game, text, name, most_plies)
                                        : ParseBook(game, text, name, most_plies);
  // It may be PGN with no tags.
  if (!book.ok() && !is_record && Trim(text).starts_with("1.")) {
    absl::StatusOr<Book> games = BookOfRecords(game, text, name, most_plies);
    if (games.ok()) return games;
  }
  return book.ok() ? std::move(book) : file.WithAdvice(book.status());
}

absl::StatusOr<Book> ReadBook(const Game& game, const std::filesystem::path& path,
                              std::optional<int> most_plies, const std::string& encoding) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, kMaxBookBytes));
  return ParseBookFile(game, bytes, path.string(), most_plies, encoding);
}

}  // namespace leitai
