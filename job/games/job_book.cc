#include "job/games/job_book.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/encoding.h"
#include "base/files.h"
#include "base/random.h"
#include "base/status.h"
#include "base/text.h"
#include "engine/formats/book.h"
#include "engine/game/game.h"
#include "job/games/game_plan.h"
#include "job/options/flag.h"
#include "job/options/game_flags.h"
#include "job/spec/remark.h"
#include "job/spec/seeds.h"
#include "job/spec/submission.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

template <typename Item>
void ShuffleAsBook(const v1::JobSpec& spec, std::vector<Item>& items) {
  if (!spec.openings().book().sequential())
    Random(DeriveSeed(spec.seed(), kBookStream)).Shuffle(items);
}

}  // namespace

Flag BookEncodingFlag() {
  Flag flag = kEncodingFlag;
  flag.help = "the book's encoding, such as gbk or big5";
  flag.field = "openings.book.encoding";
  return flag;
}

BookFile LocateBook(const std::filesystem::path& path, const ProgramSources& sources,
                    v1::Book& origin) {
  if (const ProgramSources::StoredBook* stored = sources.BookAt(path)) {
    origin.set_name(stored->origin.name());
    origin.set_path(stored->origin.path());
    return {stored->file, "utf-8"};
  }
  origin.set_name(Printable(path.filename().string()));
  origin.set_path(Printable(ResolvePath(path.string()).string()));
  return {path, origin.encoding()};
}

absl::Status ReadBookInto(const Game& game, const std::filesystem::path& path,
                          std::optional<int> plies, const ProgramSources& sources,
                          Submission& submission) {
  v1::Book& spec = *submission.spec.mutable_openings()->mutable_book();
  const BookFile file = LocateBook(path, sources, spec);
  ASSIGN_OR_RETURN(Book book, ReadPlayableBook(game, file.path, plies, file.encoding));
  if (plies) spec.set_cut_to_plies(*plies);
  std::ranges::move(BookWarnings(book, spec.name()), std::back_inserter(submission.remarks));
  submission.book = std::move(book.openings);
  return absl::OkStatus();
}

absl::StatusOr<Book> ReadPlayableBook(const Game& game, const std::filesystem::path& path,
                                      std::optional<int> plies, const std::string& encoding) {
  ASSIGN_OR_RETURN(Book book, ReadBook(game, path, plies, encoding));
  if (book.openings.empty()) {
    return BadInput(
        "{}: there is no playable opening in it{}", path.string(),
        book.decided > 0 ? "; each is already decided, and --opening-plies would cut them" : "");
  }
  return book;
}

std::vector<v1::Remark> BookWarnings(const Book& book, const std::string& name) {
  std::vector<v1::Remark> warnings;
  if (book.duplicates > 0) {
    warnings.push_back(
        Warning("book_duplicates", "{subject}: {openings} left out",
                {{"subject", name}, {"openings", Count(book.duplicates, "duplicate opening")}}));
  }
  if (book.decided > 0) {
    warnings.push_back(
        Warning("book_decided",
                "{subject}: {openings} skipped as already decided, the first on line {line}",
                {{"subject", name},
                 {"openings", Count(book.decided, "opening")},
                 {"line", std::to_string(book.first_decided_line)}}));
  }
  if (book.wrong_variations > 0) {
    warnings.push_back(Warning("book_variations", "{variations} left out, the first at {text}",
                               {{"subject", name},
                                {"variations", Count(book.wrong_variations, "variation")},
                                {"text", book.first_wrong_variation}}));
  }
  return warnings;
}

void OrderBook(const v1::JobSpec& spec, std::vector<Opening>& book) { ShuffleAsBook(spec, book); }

void DrawOtherOpenings(v1::JobSpec& spec) {
  spec.set_seed(JobSeed(DeriveSeed(spec.seed(), kStageStream)));
  if (spec.openings().has_book()) spec.mutable_openings()->mutable_book()->clear_sequential();
}

void RestoreBookOrder(const v1::JobSpec& spec, std::vector<Opening>& book) {
  std::vector<size_t> origins(book.size());
  std::iota(origins.begin(), origins.end(), 0);
  ShuffleAsBook(spec, origins);
  std::vector<Opening> restored(book.size());
  for (size_t i = 0; i < book.size(); ++i) restored[origins[i]] = std::move(book[i]);
  book = std::move(restored);
}

}  // namespace leitai
