#include "base/encoding.h"
#include "engine/gomoku/game.h"
#include "engine/standalone/gomocup.h"
#include "engine/standalone/uci.h"
#include "engine/xiangqi/game.h"
#include "fuzz.h"

namespace leitai::fuzz {
namespace {

void FuzzSession(const GameType& game, standalone::SessionFactory make, std::string_view input) {
  const auto send = [](const std::string& lines) {
    Require(IsUtf8(lines) && lines.ends_with('\n'), "an engine sends whole lines of text");
  };
  const auto session = make(*standalone::Configuration::FromArguments(game, {}),
                            {.send = send, .patience = Duration::zero()});
  standalone::LineFeeder(*session).Feed(input);
}

const Target kUci("uci", [](std::string_view input) {
  FuzzSession(xiangqi::Type(), standalone::MakeUciSession, input);
});

const Target kGomocup("gomocup", [](std::string_view input) {
  FuzzSession(gomoku::Type(), standalone::MakeGomocupSession, input);
});

}  // namespace
}  // namespace leitai::fuzz
