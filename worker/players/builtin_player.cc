#include "worker/players/player.h"

namespace leitai {
namespace {

// A built-in engine cannot hang, and a loss that hung on the machine's speed could not be
// reproduced. So without a clock it gets this long, and then fails the job.
constexpr Duration kMaxBuiltinSearchTime = std::chrono::minutes(30);

class BuiltinPlayer final : public Player {
 public:
  BuiltinPlayer(const EngineSetup& setup, const PlayerContext& player_context)
      : name_(setup.spec.name()),
        engine_(setup.type->create(*setup.settings)),
        stop_(player_context.stop) {}

  absl::Status NewGame(const Position& /*opening*/, const Limits& /*limits*/,
                       uint64_t seed) override {
    engine_->NewGame(seed);
    return absl::OkStatus();
  }

  absl::StatusOr<Reply> Think(const Turn& turn) override {
    const Duration patience =
        turn.cuts_off ? turn.allowance : std::max(turn.allowance, kMaxBuiltinSearchTime);
    const TimePoint start = Now();
    SearchControl control{.stop = stop_, .deadline = start + patience};
    std::vector<MoveChoice> choices;
    if (turn.notes_choices) {
      control.on_depth = [&](const Thought& so_far) {
        if (so_far.move) NoteChoice({*so_far.move, so_far.figures, Now() - start}, choices);
      };
    }
    Thought thought = engine_->Think(turn.position, turn.limits, control);
    const Duration time = Now() - start;
    if (stop_ != nullptr && *stop_) return absl::CancelledError();
    if (turn.cuts_off && time >= patience) return Reply{.loss = kHang};
    if (!thought.move || (time >= patience && !turn.limits.timed())) {
      return Broken("{} found no move in {}; lower its limit, or raise --move-timeout", name_,
                    DurationText(time));
    }
    return Reply{.move = thought.move,
                 .figures = thought.figures,
                 .pv = std::move(thought.pv),
                 .time = time,
                 .choices = std::move(choices)};
  }

 private:
  std::string name_;
  std::unique_ptr<Engine> engine_;
  const std::atomic<bool>* stop_;
};

}  // namespace

std::unique_ptr<Player> MakeBuiltinPlayer(const EngineSetup& engine,
                                          const PlayerContext& player_context) {
  return std::make_unique<BuiltinPlayer>(engine, player_context);
}

}  // namespace leitai
