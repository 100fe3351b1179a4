#include "job/spec/sample_maker.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "engine/registry.h"
#include "job/spec/played_game.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

// No text here needs quotes or escapes in either form.
template <bool kIsCsv>
void WriteSampleLine(const Sample& sample, std::string& bytes) {
  const Position& position = sample.position;
  std::string board = position.Fen();
  if (board.empty()) board = position.MovesText();
  const std::optional<int> score = sample.figures.score;
  bytes += fmt::format(
      fmt::runtime(
          kIsCsv ? "{},{},{},{},{},{}\n"
                 : R"({{"position":"{}","move":"{}","score":{},"result":{},"game":{},"ply":{}}})"
                   "\n"),
      board, position.MoveText(sample.move),
      score ? std::to_string(*score) : std::string(kIsCsv ? "" : "null"),
      HalfPoints(sample.result, position.turn()) / 2.0, sample.game, position.plies());
}

}  // namespace

const std::vector<SampleFormat>& SampleFormats() {
  static const std::vector<SampleFormat> kFormats = [] {
    std::vector<SampleFormat> formats = {
        {.name = "jsonl",
         .extension = ".jsonl",
         .begin_game = [] { return SampleWriter(WriteSampleLine<false>); }},
        {.name = "csv",
         .extension = ".csv",
         .header = "position,move,score,result,game,ply\n",
         .begin_game = [] { return SampleWriter(WriteSampleLine<true>); }}};
    for (const GameType* game : GameTypes())
      formats.insert(formats.end(), game->sample_formats.begin(), game->sample_formats.end());
    return formats;
  }();
  return kFormats;
}

std::vector<std::string> SampleFormatNames() {
  std::vector<std::string> names;
  for (const SampleFormat& format : SampleFormats()) names.push_back(format.name);
  return names;
}

absl::StatusOr<const SampleFormat*> FindSampleFormat(const Game& game, std::string_view name) {
  const auto format = std::ranges::find(SampleFormats(), name, &SampleFormat::name);
  if (format == SampleFormats().end()) return BadInput("samples have no format {}", Quoted(name));
  for (const GameType* owner : GameTypes()) {
    if (owner != &game.type() &&
        std::ranges::count(owner->sample_formats, name, &SampleFormat::name) > 0)
      return BadInput("{} samples are for {}, and the job is of {}", name, owner->name,
                      game.Title());
  }
  if (format->check != nullptr) RETURN_IF_ERROR(format->check(game.rules()));
  return &*format;
}

absl::StatusOr<std::string> SampleMaker::BytesOf(const v1::GameRecord& record, uint64_t number) {
  ASSIGN_OR_RETURN(const PlayedGame played, PlayedGame::Read(game, record));
  Position& position = *played.position;
  const int plies = position.plies() + static_cast<int>(played.moves.size());
  const SampleWriter write = format.begin_game();
  std::string bytes;
  for (int index = 0; index < std::ssize(played.moves); position.Play(played.moves[index++])) {
    const Move move = played.moves[index];
    const Figures figures = FiguresAt(record.figures(), index);
    if (only_quiet && (figures.mate || !position.IsQuiet(move))) {
      ++unquiet;
    } else if (format.needs_scores && !figures.score) {
      ++unscored;
    } else {
      ASSIGN_OR_RETURN(const bool is_wanted, is_new ? is_new(position.key()) : true);
      ++(is_wanted ? samples : duplicates);
      if (is_wanted)
        write({position, move, figures, FromWire(record.result()), number, plies}, bytes);
    }
  }
  return bytes;
}

}  // namespace leitai
