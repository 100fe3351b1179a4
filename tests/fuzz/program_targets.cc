// What programs say, and what workers make of it.
#include "base/encoding.h"
#include "base/text.h"
#include "engine/registry.h"
#include "fuzz.h"
#include "job/games/replay.h"
#include "proto/wire/convert.h"
#include "worker/players/protocol.h"

namespace leitai::fuzz {
namespace {

// With a program that says this and exits.
std::unique_ptr<Conversation> StartConversation(std::string_view words) {
  static const std::atomic<bool> kNever = false;
  return Conversation::Start({.program = "/usr/bin/printf",
                              .arguments = {"printf", "%s", std::string(words)},
                              .piped = true,
                              .kept = true},
                             {.stop = &kNever}, "fuzzed")
      .value();
}

// A protocol, with what it refers to.
struct Listener {
  Listener(const ProtocolType& type, Conversation& talk)
      : job{.game = *MakeGame(type.game), .startup_timeout = 5s},
        dialect(type.dialects.empty() ? v1::Dialect() : type.dialects.back()),
        protocol(type.make({talk, job, engine, dialect, installation, true})) {}

  JobSetup job;
  EngineSetup engine;
  v1::Dialect dialect;
  Installation installation{
      {}, CopyFolder(*TemporaryFolder::Create(), false), {.machine = MachinePaths({}, {})}, {}};
  std::unique_ptr<Protocol> protocol;
};

// The first byte chooses the protocol.
const ProtocolType& TakeProtocol(std::string_view& input) {
  const auto choice = static_cast<uint8_t>(input.empty() ? 0 : input.front());
  input.remove_prefix(input.empty() ? 0 : 1);
  return ProtocolTypes()[choice % ProtocolTypes().size()];
}

const Target kGreeting("program_greeting", [](std::string_view input) {
  const ProtocolType& type = TakeProtocol(input);
  const std::unique_ptr<Conversation> talk = StartConversation(input);
  const Listener listener(type, *talk);
  listener.protocol->Greet(5s).IgnoreError();
  const Identity& identity = listener.protocol->identity();
  Require(IsUtf8(identity.name), "a program's name is text");
  for (const ListedOption& option : identity.options)
    option.Spell(option.default_value).IgnoreError();
});

const Target kTurn("program_turn", [](std::string_view input) {
  static const std::unique_ptr<Conversation> kTalk = StartConversation("");
  const Listener listener(TakeProtocol(input), *kTalk);
  const std::unique_ptr<Position> position = *listener.job.game->Open({});
  Reply reply;
  for (const std::string_view line : Words(input, "\r\n")) {
    const std::optional<Answer> answer = listener.protocol->Hear(Trim(line), *position, reply);
    v1::MoveFigures columns;
    AppendFigures(reply.figures, 1ms, columns);
    Require(FiguresAreSound(columns, 1), "a coordinator takes the figures that a worker reads");
    if (!answer || answer->kind != Answer::Kind::kMove || position->outcome().over()) continue;
    const absl::StatusOr<Move> move = listener.protocol->ReadMove(*position, answer->text);
    if (!move.ok()) continue;
    Require(std::ranges::count(position->LegalMoves(), *move) == 1, "a move that is read is legal");
    position->Play(*move);
  }
});

// A worker's moves, for a game that is drawn when they end.
const Target kRecord("record", [](std::string_view input) {
  v1::GameRecord record;
  record.set_moves(std::string(input));
  record.set_result(v1::GAME_RESULT_DRAW);
  record.set_reason(std::string(kMaxPlies));
  const int plies = static_cast<int>(Words(input, " ").size());
  record.mutable_figures()->mutable_nanos()->Resize(plies, 1);
  for (const GameType* type : GameTypes()) {
    const JobSetup job{
        .game = *MakeGame(type->name), .engines = {{}}, .adjudication = {.max_plies = plies}};
    if (!Replay(job, {}, record).ok()) continue;
    const auto position = job.game->Open({.moves = record.moves()});
    Require(position.ok() && (*position)->MovesText() == input, "a stored game reads back");
  }
});

}  // namespace
}  // namespace leitai::fuzz
