// Plays the games of `leitai match classic classic,threats=on --nodes NODES --seed 1` on threads,
// with no coordinator, network or store. Prints their moves in all, to show that they are the same.
//
// usage: bare_loop NODES GAMES THREADS
#include <iostream>
#include <thread>

#include <google/protobuf/text_format.h>

#include "base/system/machine.h"
#include "base/text.h"
#include "job/kinds/registry.h"
#include "worker/play/pair.h"

int main(int argc, char** argv) {
  using leitai::ToInt;
  const std::vector<std::string> words(argv + 1, argv + argc);
  leitai::v1::JobSpec spec;
  google::protobuf::TextFormat::ParseFromString(
      fmt::format(R"(game: "xiangqi" seed: 1 tournament {{ pairs: {1} }}
                     engines {{ name: "a" builtin {{ name: "classic" }} limits {{ nodes: {0} }} }}
                     engines {{ name: "b" builtin {{ name: "classic" }} limits {{ nodes: {0} }}
                                settings {{ name: "threats" value: "on" }} }})",
                  words.at(0), ToInt(words.at(1)).value() / 2),
      &spec);
  const auto setup = std::make_shared<const leitai::JobSetup>(leitai::CompleteSpec(spec).value());
  const auto job = leitai::MakeJob(setup).value();
  leitai::StallDetector stall_detector;
  std::atomic<uint64_t> next = 0;
  std::atomic<uint64_t> moves = 0;
  const auto play = [&](int core) {
    leitai::PinThread(core % leitai::AllowedCores());
    const std::array players = {MakeBuiltinPlayer(setup->engines[0], {}),
                                MakeBuiltinPlayer(setup->engines[1], {})};
    const leitai::PlayerSource source = [&](int engine) -> leitai::Player& {
      return *players[engine];
    };
    for (uint64_t unit = next++; unit < job->planned_units(); unit = next++) {
      const auto result = PlayPair(*setup, job->Plan(unit).pair(), source, stall_detector).value();
      for (const auto& game : result.games())
        moves += game.opening_plies() + game.figures().nanos_size();
    }
  };
  std::vector<std::jthread> threads(ToInt(words.at(2)).value());
  for (int core = 0; core < std::ssize(threads); ++core) threads[core] = std::jthread(play, core);
  threads.clear();
  std::cout << moves << "\n";
}
