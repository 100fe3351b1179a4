// A UCI engine whose speed can be set exactly. Its argument is a percentage, and for each 2 of that
// it does the same search of ours once. So a slowdown is real computation, and the nodes stay the
// same.
#include <iostream>

#include "base/text.h"
#include "engine/registry.h"

int main(int argc, char** argv) {
  const int64_t percent = argc > 1 ? leitai::ToInt(argv[1]).value_or(100) : 100;
  const auto game = *leitai::MakeGame("xiangqi");
  const leitai::EngineType* type = *game->type().FindEngine("classic");
  const auto engine = type->create(leitai::Settings(type->settings));
  auto position = *game->Start("");
  for (std::string line; std::getline(std::cin, line) && line != "quit";) {
    std::string_view rest = line;
    const std::string_view command = leitai::TakeWord(rest);
    if (command == "uci") std::cout << "uciok\n";
    if (command == "isready") std::cout << "readyok\n";
    if (command == "position") position = *game->Open(**game->ParseOpening(line));
    if (command == "go") {
      leitai::TakeWord(rest);
      const leitai::Limits limits{.depth = leitai::ToInt(leitai::TakeWord(rest))};
      leitai::Thought thought;
      for (int64_t round = 0; round < percent / 2; ++round)
        thought = engine->Think(*position, limits, {});
      std::cout << fmt::format("info depth {} score cp 0 nodes {}\nbestmove {}\n", *limits.depth,
                               *thought.figures.nodes, position->MoveText(*thought.move));
    }
    std::cout.flush();
  }
}
