#include "engine/formats/book.h"

#include <unordered_set>

#include "base/encoding.h"
#include "base/text.h"
#include "engine/game/adjudication.h"

namespace leitai {
namespace {

std::string_view WithoutComment(std::string_view line) {
  line = Trim(line);
  if (line.starts_with(';') || line.starts_with('%')) return {};
  return Trim(line.substr(0, std::min(line.find('#'), line.find("//"))));
}

class BookBuilder {
 public:
  BookBuilder(const Game& game, std::optional<int> most_plies)
      : game_(game), most_plies_(most_plies) {}

  absl::Status AddLine(std::string_view line, int64_t number) {
    if (line.size() > kLongestBookLine) {
      return BadInput("the line is longer than the limit of {} KiB", kLongestBookLine / kKibibyte);
    }
    const std::string folded = FoldToAscii(line);
    const std::string_view content = WithoutComment(folded);
    if (content.empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(std::optional<Opening> opening, game_.ParseOpening(content));
    return opening ? Add(*std::move(opening), number) : absl::OkStatus();
  }

  Book Finish() && { return std::move(book_); }

 private:
  absl::Status Add(Opening opening, int64_t line) {
    if (most_plies_) {
      std::string_view rest = opening.moves;
      for (int ply = 0; ply < *most_plies_; ++ply) TakeWord(rest);
      opening.moves.resize(opening.moves.size() - rest.size());
    }
    ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, game_.Open(opening));
    if (position->outcome().over() || position->plies() >= kLongestGame) {
      if (book_.decided++ == 0) book_.first_decided_line = line;
    } else if (!seen_.insert(position->key()).second) {
      ++book_.duplicates;
    } else if (book_.openings.size() == kMostOpenings) {
      return BadInput("the book has more than the limit of {} openings", kMostOpenings);
    } else {
      book_.openings.push_back(std::move(opening));
    }
    return absl::OkStatus();
  }

  const Game& game_;
  std::optional<int> most_plies_;
  std::unordered_set<uint64_t> seen_;
  Book book_;
};

}  // namespace

absl::StatusOr<Book> ParseBook(const Game& game, std::string_view text, std::string_view name,
                               std::optional<int> most_plies) {
  BookBuilder builder(game, most_plies);
  for (int64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (const absl::Status status = builder.AddLine(line, number); !status.ok()) {
      return At(fmt::format("{}:{}", name, number), status);
    }
  }
  return std::move(builder).Finish();
}

absl::StatusOr<Book> ReadBook(const Game& game, const std::filesystem::path& path,
                              std::optional<int> most_plies) {
  ASSIGN_OR_RETURN(const std::vector<std::string> readings, ReadTextFile(path, kLargestBook));
  return ParseBook(game, readings.front(), path.string(), most_plies);
}

}  // namespace leitai
