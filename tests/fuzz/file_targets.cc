#include <algorithm>

#include <boost/crc.hpp>

#include "engine/formats/book.h"
#include "engine/formats/problems.h"
#include "engine/formats/reader.h"
#include "engine/formats/writer.h"
#include "engine/network/network.h"
#include "engine/registry.h"
#include "fuzz.h"

namespace leitai::fuzz {
namespace {

absl::Status RequireRoundTrips(const ImportedGame& game) {
  for (const RecordFormat& format : RecordFormats()) {
    const auto text = format.write(*game.game, game.record, {});
    Require(text.ok() || format.name != "pgn", "PGN holds every game");
    if (!text.ok() || format.name == "csv") continue;
    int games = 0;
    const absl::Status status = ParseRecords(*text, "written", {}, [&](const ImportedGame& again) {
      ++games;
      Require(std::ranges::equal(again.record.moves, game.record.moves, {}, &RecordedMove::text,
                                 &RecordedMove::text),
              "the moves read back");
      Require(again.record.result == game.record.result || format.name == "psq",
              "the result reads back");
      return absl::OkStatus();
    });
    Require(status.ok() && games == 1, "a written game reads back");
  }
  return absl::OkStatus();
}

void FuzzRecords(std::string_view input) {
  ParseRecords(input, "input", {}, RequireRoundTrips).IgnoreError();
}

// The content tells the form, so these differ only in the inputs that they start from.
const Target kPgn("pgn", FuzzRecords);
const Target kSgf("sgf", FuzzRecords);
const Target kPsq("psq", FuzzRecords);

// A fuzzer would never find a checksum, so the input is also tried with the right one.
const Target kNetwork("network", [](std::string_view input) {
  boost::crc_32_type crc;
  crc.process_bytes(input.data(), input.size());
  std::string sealed(input);
  AppendLittleEndian(crc.checksum(), network::kChecksumBytes, sealed);
  for (const GameType* type : GameTypes()) {
    for (const std::string_view bytes : {input, std::string_view(sealed)}) {
      const auto parsed = network::Network::Parse((*type->FindEngine("neural"))->network(), bytes);
      Require(!parsed.ok() || parsed->weights.size() == parsed->layout.size(),
              "a network is whole");
    }
  }
});

const Target kBook("book", [](std::string_view input) {
  for (const GameType* type : GameTypes()) {
    const auto game = *MakeGame(type->name);
    for (const Opening& opening : ParseBookFile(*game, input, "input").value_or(Book{}).openings) {
      const auto position = game->Open(game->Transform(opening, type->symmetries - 1));
      Require(position.ok() && !(*position)->outcome().over(), "an opening is playable");
    }
  }
});

const Target kProblems("problems", [](std::string_view input) {
  for (const GameType* type : GameTypes()) {
    const auto game = *MakeGame(type->name);
    for (const Problem& problem :
         ParseProblems(*game, input, "input").value_or(std::vector<Problem>())) {
      const auto again = ParseProblems(*game, ProblemLine(*type, problem), "written", "utf-8");
      Require(again.ok() && again->front().position == problem.position &&
                  again->front().best == problem.best && again->front().avoid == problem.avoid,
              "a written problem reads back");
    }
  }
});

}  // namespace
}  // namespace leitai::fuzz
