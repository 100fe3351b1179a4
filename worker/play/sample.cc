#include "worker/play/sample.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "base/random.h"
#include "base/status.h"
#include "base/system/machine.h"
#include "base/time.h"
#include "engine/game/position.h"
#include "engine/game/types.h"
#include "job/spec/setup.h"
#include "leitai/v1/record.pb.h"
#include "proto/wire/convert.h"
#include "worker/players/session.h"

namespace leitai {
namespace {

// Quick searches are repeated, in turns, for about this long. Their median sheds interruptions.
constexpr Duration kMinTimeAtADepth = 60ms;
constexpr int kMaxRounds = 9;
constexpr int kWarmingDepth = 2;

class Sampler {
 public:
  Sampler(const JobSetup& job, const v1::SampleTask& task, const Position& position)
      : job_(job),
        task_(task),
        position_(position),
        random_(task.seed()),
        players_(job.engines.size()) {}

  absl::StatusOr<v1::SpeedSample> Take(const PlayerMaker& make_player) {
    const auto& depths = task_.depths();
    std::vector<int> going(players_.size());
    std::iota(going.begin(), going.end(), 0);
    random_.Shuffle(going);
    for (const int engine : going) {
      players_[engine] = make_player(engine);
      RETURN_IF_ERROR(Search(engine, std::min<int>(kWarmingDepth, *depths.rbegin())).status());
    }
    sample_.set_cpu(CpuModel());
    for (int index = 0; index < depths.size(); ++index) {
      std::erase_if(going, [&](int engine) {
        return std::cmp_greater_equal(index, task_.depth_counts(engine));
      });
      RETURN_IF_ERROR(MeasureDepth(static_cast<int>(depths[index]), going));
    }
    return sample_;
  }

 private:
  // Leaves in `going` the engines that were not cut off.
  absl::Status MeasureDepth(int depth, std::vector<int>& going) {
    std::vector<std::vector<Reply>> replies(players_.size());
    const TimePoint enough = Now() + kMinTimeAtADepth;
    for (int round = 0; round == 0 || (round < kMaxRounds && Now() < enough); ++round) {
      random_.Shuffle(going);
      for (const int engine : std::vector(going)) {
        ASSIGN_OR_RETURN(Reply reply, Search(engine, depth));
        if (reply.move) {
          replies[engine].push_back(std::move(reply));
        } else {
          Add(engine, depth).set_cut_off(true);
          std::erase(going, engine);
        }
      }
    }
    for (const int engine : going) {
      std::vector<Reply>& all = replies[engine];
      std::ranges::sort(all, {}, &Reply::time);
      const Reply& middle = all[all.size() / 2];
      v1::Measurement& measurement = Add(engine, depth);
      measurement.set_nanos(
          std::max<int64_t>((middle.time + all[(all.size() - 1) / 2].time).count() / 2, 1));
      if (middle.figures.nodes) measurement.set_nodes(*middle.figures.nodes);
      measurement.set_nodes_vary(std::ranges::any_of(
          all, [&](const Reply& reply) { return reply.figures.nodes != middle.figures.nodes; }));
    }
    return absl::OkStatus();
  }

  // From a cleared state. Gives no move if it was cut off.
  absl::StatusOr<Reply> Search(int engine, int depth) {
    Player& player = *players_[engine];
    const Turn turn{.position = position_,
                    .limits = {.depth = depth},
                    .allowance = FromWire(task_.cutoff()),
                    .cuts_off = true};
    RETURN_IF_ERROR(player.NewGame(position_, turn.limits, task_.seed()));
    ASSIGN_OR_RETURN(Reply reply, player.Think(turn));
    // The engines share a core, and one that worked while it waited would slow the next.
    player.Suspend();
    if (reply.move || reply.loss == kHang) return reply;
    return WithEvidence(Broken("{} at depth {} {}", job_.engines[engine].spec.name(), depth,
                               reply.detail.empty() ? "resigned" : reply.detail),
                        player.evidence());
  }

  v1::Measurement& Add(int engine, int depth) {
    v1::Measurement& measurement = *sample_.add_measurements();
    measurement.set_engine(engine);
    measurement.set_depth(depth);
    return measurement;
  }

  const JobSetup& job_;
  const v1::SampleTask& task_;
  const Position& position_;
  Random random_;
  std::vector<std::unique_ptr<Player>> players_;
  v1::SpeedSample sample_;
};

}  // namespace

absl::StatusOr<v1::UnitResult> TakeSample(const JobSetup& job, const v1::SampleTask& task,
                                          const PlayerMaker& make_player,
                                          StallDetector& stall_detector) {
  if (task.depth_counts_size() != job.spec.engines_size() || task.depths().empty()) {
    return Broken("a lease does not fit its job");
  }
  ASSIGN_OR_RETURN(const std::unique_ptr<Position> position,
                   job.game->Open(FromWire(task.position())));
  const int64_t stalls = stall_detector.stalls();
  v1::UnitResult result;
  ASSIGN_OR_RETURN(*result.mutable_sample(), Sampler(job, task, *position).Take(make_player));
  if (stall_detector.stalls() != stalls)
    return absl::AbortedError("the worker was suspended during a speed sample");
  return result;
}

}  // namespace leitai
