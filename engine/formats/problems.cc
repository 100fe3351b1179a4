#include "engine/formats/problems.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include <absl/strings/str_replace.h>

#include "base/encoding.h"
#include "base/text.h"
#include "engine/formats/book.h"
#include "engine/formats/cursor.h"
#include "engine/formats/game_file.h"
#include "engine/formats/notations.h"
#include "engine/game/adjudication.h"

namespace leitai {
namespace {

constexpr size_t kMaxProblemIdLength = 100;

// A line with its position read, and its answers as they are written.
struct WrittenProblem {
  int64_t line = 0;
  Problem problem;
};

// The pieces between semicolons, up to any comment. Quotes keep their text whole.
absl::StatusOr<std::vector<std::string_view>> OperationsOf(std::string_view line) {
  std::vector<std::string_view> operations;
  size_t start = 0;
  size_t at = 0;
  bool is_quoted = false;
  for (; at < line.size(); ++at) {
    if (line[at] == '"') is_quoted = !is_quoted;
    if (is_quoted) continue;
    // A '#' straight after a move says that it mates.
    const bool starts_word =
        at == start || kWhitespace.find(line[at - 1]) != std::string_view::npos;
    if (starts_word && (line[at] == '#' || line.substr(at).starts_with("//"))) break;
    if (line[at] != ';') continue;
    operations.push_back(line.substr(start, at - start));
    start = at + 1;
  }
  if (is_quoted) return BadInput("a quotation mark is not closed");
  operations.push_back(line.substr(start, at - start));
  return operations;
}

bool IsOwnOpcode(std::string_view word) {
  return EqualsIgnoreCase(word, "bm") || EqualsIgnoreCase(word, "am") ||
         EqualsIgnoreCase(word, "id");
}

// Takes an operation of ours into the problem. Returns false for any other.
bool TakeOperation(std::string_view operation, Problem& problem) {
  const std::string opcode = Lower(TakeWord(operation));
  if (opcode == "id") {
    problem.id = Printable(absl::StrReplaceAll(std::string(Trim(operation)), {{"\"", ""}}),
                           kMaxProblemIdLength);
  } else if (IsOwnOpcode(opcode)) {
    for (const std::string_view move : Words(operation, " \t,\""))
      (opcode == "bm" ? problem.best : problem.avoid).emplace_back(move);
  }
  return IsOwnOpcode(opcode);
}

// Gives nothing for a line that rightly holds no problem.
absl::StatusOr<std::optional<Problem>> ParseProblemLine(const Game& game,
                                                        std::string_view written) {
  if (written.size() > kMaxBookLineLength)
    return BadInput("the line is longer than the limit of {} KiB", kMaxBookLineLength / kKibibyte);
  const std::string line = absl::StrReplaceAll(FoldToAscii(written), {{"“", "\""}, {"”", "\""}});
  if (Trim(line).starts_with(';') || Trim(line).starts_with('%')) return std::nullopt;
  ASSIGN_OR_RETURN(std::vector<std::string_view> operations, OperationsOf(line));
  if (operations.size() == 1 && Trim(operations[0]).empty()) return std::nullopt;

  // The first piece is the position, and may go on with an operation.
  const std::string_view first = operations[0];
  const std::vector<std::string_view> words = Words(first.substr(0, first.find('"')));
  const auto opcode = std::ranges::find_if(words, IsOwnOpcode);
  const size_t end = opcode == words.end() ? first.size() : opcode->data() - first.data();
  std::string position(first.substr(0, end));
  operations[0] = first.substr(end);
  Problem problem;
  for (std::string_view operation : operations) {
    const std::string_view whole = operation;
    if (TakeOperation(operation, problem)) continue;
    // These two are a FEN's counters.
    if (const std::string code = Lower(TakeWord(operation)); code == "hmvc" || code == "fmvn")
      position.append(";").append(whole);
  }
  ASSIGN_OR_RETURN(const std::optional<Opening> opening, game.ParseOpening(Trim(position)));
  if (!opening) return BadInput("there is no position before its answers");
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> opened, game.Open(*opening));
  if (opened->outcome().over()) return BadInput("the game is already over there");
  problem.position = {opening->fen, opened->MovesText()};
  return problem;
}

absl::StatusOr<Problem> ReadAnswers(const Game& game, Problem problem, int first_rank) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, game.Open(problem.position));
  for (auto [opcode, moves] : {std::pair("bm", &problem.best), std::pair("am", &problem.avoid)}) {
    for (std::string& text : *moves) {
      const std::string_view bare =
          std::string_view(text).substr(0, text.find_last_not_of("!?+#") + 1);
      ASSIGN_OR_RETURN(const Move move,
                       At(opcode, game.type().records.make_reader(first_rank)(*position, bare)));
      text = position->MoveText(move);
    }
  }
  RETURN_IF_ERROR(CheckProblem(game, problem));
  return problem;
}

// Ranks count from 0, unless all the answers are legal only if they count from 1. Where neither way
// reads them all, the error is that of the way that read more.
absl::StatusOr<std::vector<Problem>> ReadAllAnswers(const Game& game,
                                                    const std::vector<WrittenProblem>& written,
                                                    const Cursor& cursor) {
  absl::Status error;
  size_t most_read = 0;
  for (const int first_rank : {0, 1}) {
    std::vector<Problem> problems;
    absl::Status first_error;
    for (const auto& [line, problem] : written) {
      absl::StatusOr<Problem> read = ReadAnswers(game, problem, first_rank);
      if (read.ok())
        problems.push_back(*std::move(read));
      else
        first_error.Update(At(cursor.Place(line), read.status()));
    }
    if (first_error.ok()) return problems;
    if (error.ok() || problems.size() > most_read) error = first_error;
    most_read = problems.size();
  }
  return error;
}

absl::StatusOr<std::vector<Problem>> ParseProblemText(const Game& game, std::string_view text,
                                                      const std::string& name) {
  std::vector<WrittenProblem> written;
  Cursor cursor(text, name);
  while (!cursor.done()) {
    const int64_t line = cursor.line();
    ASSIGN_OR_RETURN(std::optional<Problem> problem,
                     At(cursor.Place(line), ParseProblemLine(game, cursor.TakeLine())));
    if (problem) written.push_back({line, *std::move(problem)});
    if (written.size() > kMaxProblems)
      return BadInput("{}: a suite is limited to {} positions", cursor.Place(line), kMaxProblems);
  }
  if (written.empty()) return BadInput("{}: there is no position in it", name);
  return ReadAllAnswers(game, written, cursor);
}

}  // namespace

absl::Status CheckProblem(const Game& game, const Problem& problem) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, game.Open(problem.position));
  if (position->outcome().over() || position->plies() >= kMaxGamePlies)
    return BadInput("the game is already over there");
  if (problem.best.empty() && problem.avoid.empty())
    return BadInput("it has no answer; add `bm` and the best moves, or `am` and those to avoid");
  for (const std::vector<std::string>* moves : {&problem.best, &problem.avoid}) {
    for (const std::string& text : *moves) {
      ASSIGN_OR_RETURN(const Move move, position->ParseMove(text));
      if (position->MoveText(move) != text)
        return BadInput("write {} as {}", Quoted(text), position->MoveText(move));
    }
  }
  if (const auto both = std::ranges::find_first_of(problem.best, problem.avoid);
      both != problem.best.end())
    return BadInput("{} is both a best move and one to avoid", *both);
  if (std::ranges::none_of(position->LegalMoves(),
                           [&](Move move) { return Solves(problem, position->MoveText(move)); }))
    return BadInput("every legal move is one to avoid");
  return absl::OkStatus();
}

bool Solves(const Problem& problem, std::string_view move) {
  return (problem.best.empty() || std::ranges::count(problem.best, move) > 0) &&
         std::ranges::count(problem.avoid, move) == 0;
}

absl::StatusOr<std::vector<Problem>> ParseProblems(const Game& game, std::string_view bytes,
                                                   const std::string& name,
                                                   const std::string& encoding) {
  ASSIGN_OR_RETURN(GameFile file, At(name, GameFile::Open(bytes, encoding)));
  ASSIGN_OR_RETURN(const std::string text, At(name, file.Rest()));
  absl::StatusOr<std::vector<Problem>> problems = ParseProblemText(game, text, name);
  return problems.ok() ? std::move(problems) : file.WithAdvice(problems.status());
}

std::string ProblemLine(const GameType& game, const Problem& problem, std::string_view comment) {
  std::string line = OpeningLine(game, problem.position);
  if (!problem.best.empty()) line += fmt::format(" bm {};", Join(problem.best, " "));
  if (!problem.avoid.empty()) line += fmt::format(" am {};", Join(problem.avoid, " "));
  // EPD has no way to write a quotation mark within a text.
  for (const auto& [opcode, text] :
       {std::pair("id", std::string_view(problem.id)), std::pair("c0", comment)}) {
    if (!text.empty())
      line += fmt::format(
          " {} \"{}\";", opcode,
          absl::StrReplaceAll(Printable(FoldToAscii(text)), {{"\"", "'"}, {"“", "'"}, {"”", "'"}}));
  }
  return line + "\n";
}

}  // namespace leitai
