// The files in tests/data/samples are of games by `modern`. Rapfi's `dataprep` printed each .txt
// from the .binpack of that name, and variant-nnue-tools' `convert_bin` made the .bin from the
// .plain.
#include <regex>

#include "base/files.h"
#include "engine/gomoku/rapfi_samples.h"
#include "engine/xiangqi/fairy_samples.h"
#include "engine/xiangqi/notation.h"
#include "tests/support/games.h"

namespace leitai::test {
namespace {

std::string SampleFile(const std::string& name) {
  return Must(ReadFile(SourcePath("tests/data/samples/" + name), 1 << 20));
}

Result ResultFor(Side mover, int half_points) {
  return half_points == 1 ? Result::kDraw : WinFor(half_points == 2 ? mover : Other(mover));
}

// `mate` is the file's score for a mate at once.
Figures FiguresOfScore(int score, int mate) {
  Figures figures{.score = score};
  if (std::abs(score) > mate - 1000) figures.SetMate((score > 0 ? mate : -mate) - score);
  return figures;
}

// Packs those lines of gomoku.txt that `wanted` has too.
std::string BinpackOf(const std::string& wanted) {
  const std::string text = SampleFile("gomoku.txt");
  // Each game's lines, as size, rule, stones, result and move(score).
  std::vector<std::vector<std::string_view>> games;
  size_t length = std::string::npos;
  for (const std::string_view line : Words(text, "\n")) {
    const size_t stones = Words(line, ",")[2].size();
    if (stones < std::exchange(length, stones)) games.emplace_back();
    games.back().push_back(line);
  }
  const auto game = Gomoku("standard", "20");
  const auto position_of = [&](std::string_view line) {
    const std::string stones = Lower(Words(line, ",")[2]);
    return Must(game->Open({.moves = std::regex_replace(stones, std::regex("\\d+"), "$& ")}));
  };
  std::string file;
  for (const auto& lines : games) {
    const SampleWriter write = gomoku::RapfiSamples().begin_game();
    std::string bytes;
    for (const std::string_view line : lines) {
      if (wanted.find(line) == std::string::npos) continue;
      const auto fields = Words(line, ",()");
      const auto position = position_of(line);
      write({.position = *position,
             .move = Must(position->ParseMove(Lower(fields[4]))),
             .figures = FiguresOfScore(ToInt(fields[5]).value(), 30'000),
             .result = ResultFor(position->turn(), ToInt(fields[3]).value()),
             .game_plies = position_of(lines.back())->plies() + 1},
            bytes);
    }
    file += bytes;
  }
  return file;
}

TEST(SampleFormats, ABinpackHoldsWhatRapfiReadsInIt) {
  EXPECT_EQ(BinpackOf(SampleFile("gomoku.txt")), SampleFile("gomoku.binpack"));
  EXPECT_EQ(BinpackOf(SampleFile("gomoku-quiet.txt")), SampleFile("gomoku-quiet.binpack"));
}

TEST(SampleFormats, XiangqiIsPackedAsFairyStockfishPacksIt) {
  const std::string plain = SampleFile("xiangqi.plain");
  const auto lines = Words(plain, "\n");
  for (const SampleFormat& format : xiangqi::FairySamples()) {
    const SampleWriter write = format.begin_game();
    std::string bytes;
    for (size_t first = 0; first < lines.size(); first += 6) {
      const auto value = [&](int line) {
        return lines[first + line].substr(lines[first + line].find(' ') + 1);
      };
      const auto position = Must(Xiangqi()->Start(value(0)));
      write({.position = *position,
             .move = xiangqi::ParseIccs(value(1), 1).value(),
             .figures = FiguresOfScore(ToInt(value(2)).value(), 32'000),
             .result = ResultFor(position->turn(), ToInt(value(4)).value() + 1)},
            bytes);
    }
    EXPECT_EQ(bytes, SampleFile("xiangqi" + format.extension));
  }
}

}  // namespace
}  // namespace leitai::test
