// A job's book: from a file into the job, and into the order of play and back.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "engine/formats/book.h"
#include "engine/game/game.h"
#include "job/options/flag.h"
#include "job/spec/submission.h"
#include "job/versions/program_sources.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

// --encoding, for a job's book.
Flag BookEncodingFlag();

// What to read for a book: the file at its path, in the encoding that `origin` names, or else the
// stored book that `sources` has for the path. Gives `origin` its name and path.
struct BookFile {
  std::filesystem::path path;
  std::string encoding;
};
BookFile LocateBook(const std::filesystem::path& path, const ProgramSources& sources,
                    v1::Book& origin);

absl::Status ReadBookInto(const Game& game, const std::filesystem::path& path,
                          std::optional<int> plies, const ProgramSources& sources,
                          Submission& submission);

// As ReadBook, but a book with nothing to play is an error.
absl::StatusOr<Book> ReadPlayableBook(const Game& game, const std::filesystem::path& path,
                                      std::optional<int> plies, const std::string& encoding);

// What a user should know of a book that was read.
std::vector<v1::Remark> BookWarnings(const Book& book, const std::string& name);

// Puts a book in the order of play, or back from that order.
void OrderBook(const v1::JobSpec& spec, std::vector<Opening>& book);
void RestoreBookOrder(const v1::JobSpec& spec, std::vector<Opening>& book);

// For a test that follows a job: it must not start with the openings that decided that one.
void DrawOtherOpenings(v1::JobSpec& spec);

}  // namespace leitai
