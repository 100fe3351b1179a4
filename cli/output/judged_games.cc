#include "cli/output/judged_games.h"

#include <utility>

#include <absl/strings/str_replace.h>

#include "base/encoding.h"
#include "base/status.h"
#include "base/text.h"
#include "cli/output/output_file.h"
#include "engine/formats/record.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "engine/game/types.h"
#include "job/report/json.h"
#include "job/report/position_json.h"

namespace leitai {
namespace {

absl::Status CannotHold() { return Broken("cannot use a temporary file: {}", ErrnoText()); }

}  // namespace

std::string OutcomeText(const Game& game, const Position& position) {
  const Outcome outcome = position.outcome();
  if (outcome.over()) return fmt::format("{} {}", ResultText(outcome.result), outcome.reason);
  std::string forbidden;
  for (const Move move : position.ForbiddenMoves()) AppendWord(forbidden, position.MoveText(move));
  return fmt::format("* {} to move{}{}", game.type().side_names[position.turn()],
                     forbidden.empty() ? "" : "; forbidden: ", forbidden);
}

std::string ContradictionText(const ImportedGame& imported) {
  return fmt::format("{}: the record says {}, but its moves end in {} {}", imported.place,
                     ResultText(imported.record.result), ResultText(imported.board.result),
                     imported.board.reason);
}

absl::Status JudgedGames::Add(const ImportedGame& imported) {
  const Record& record = imported.record;
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position, imported.game->Start(record.fen));
  std::vector<std::string> moves;
  for (const RecordedMove& move : record.moves)
    RETURN_IF_ERROR(position->PlayText(moves.emplace_back(move.text)));
  if (imported.contradicts_board) warnings_.push_back(ContradictionText(imported));
  ++count_;
  Json json;
  if (as_json_) {
    json = PositionJson(*imported.game, *position);
    json.update({{"game", imported.game->type().name},
                 {"first", record.players[kFirst]},
                 {"second", record.players[kSecond]},
                 {"recorded_result", ResultText(record.result)},
                 {"moves", moves}});
  } else {
    const std::vector<std::string> row = {std::to_string(count_),
                                          record.players[kFirst],
                                          record.players[kSecond],
                                          std::to_string(moves.size()),
                                          std::string(ResultText(record.result)),
                                          OutcomeText(*imported.game, *position)};
    table_.MakeRoomFor(row);
    json = row;
  }
  if (!held_ || std::fputs(JsonText(json).c_str(), held_.get()) < 0) return CannotHold();
  return absl::OkStatus();
}

absl::Status JudgedGames::ForEachHeld(const std::function<absl::Status(const Json&)>& visit) {
  if (std::fseek(held_.get(), 0, SEEK_SET) != 0) return CannotHold();
  std::string line;
  for (int c = 0; (c = getc_unlocked(held_.get())) != EOF;) {
    line += static_cast<char>(c);
    if (c == '\n') RETURN_IF_ERROR(visit(Json::parse(std::exchange(line, ""))));
  }
  return std::ferror(held_.get()) == 0 ? absl::OkStatus() : CannotHold();
}

absl::Status JudgedGames::PrintAll() { return as_json_ ? PrintAsJson() : PrintText(); }

absl::Status JudgedGames::PrintText() {
  ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> output, OutputFile::Open(std::nullopt));
  RETURN_IF_ERROR(output->Write(table_.Text()));
  RETURN_IF_ERROR(ForEachHeld([&](const Json& row) {
    return output->Write(table_.RowText(row.get<std::vector<std::string>>()));
  }));
  for (const std::string& warning : warnings_)
    RETURN_IF_ERROR(output->Write(fmt::format("warning: {}\n", Printable(warning))));
  return output->Finish();
}

absl::Status JudgedGames::PrintAsJson() {
  ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> output, OutputFile::Open(std::nullopt));
  bool is_first = true;
  RETURN_IF_ERROR(ForEachHeld([&](const Json& game) {
    std::string text = ",";
    if (std::exchange(is_first, false)) {
      // A file of one game reads like a position.
      Json head = count_ == 1
                      ? game
                      : Json{{"result", nullptr}, {"reason", nullptr}, {"forbidden", nullptr}};
      head["warnings"] = warnings_;
      text = JsonText(head, 2);
      text.replace(text.rfind("\n}"), std::string::npos, ",\n  \"games\": [");
    }
    const std::string own = "\n" + JsonText(game, 2);
    return output->Write(text +
                         absl::StrReplaceAll(own.substr(0, own.size() - 1), {{"\n", "\n    "}}));
  }));
  RETURN_IF_ERROR(output->Write("\n  ]\n}\n"));
  return output->Finish();
}

}  // namespace leitai
