#include "job/kinds/generate/plan.h"

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/random.h"
#include "base/status.h"
#include "base/text.h"
#include "engine/formats/book.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "job/spec/job.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/record.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

// Equal for an opening and its mirror images.
uint64_t SymmetricKey(const Game& game, const Position& position) {
  uint64_t least = position.key();
  for (int symmetry = 1; symmetry < game.type().symmetries; ++symmetry) {
    const auto image = game.Open(game.Transform({.moves = position.MovesText()}, symmetry));
    if (image.ok()) least = std::min(least, (*image)->key());
  }
  return least;
}

class GenerateJob final : public Job {
 public:
  explicit GenerateJob(std::shared_ptr<const JobSetup> setup) : setup_(std::move(setup)) {}

  uint64_t planned_units() const override { return kMaxProposals; }

  bool Finished(uint64_t counted) const override {
    return kept_.count() >= spec().generate().count() ||
           counted >= std::min(kept_.proposals() + Patience(), kMaxProposals);
  }

  absl::Status Failure() const override {
    if (kept_.count() >= spec().generate().count()) return absl::OkStatus();
    return Broken(
        "found {} of {} openings, and no more in {} tries; ask for fewer, or more plies{}",
        kept_.count(), spec().generate().count(), Patience(),
        has_judge() ? ", or a wider --score" : "");
  }

  v1::Task Plan(uint64_t unit) const override {
    v1::Task task;
    v1::SearchTask& search = *task.mutable_search();
    search.mutable_position()->set_moves(Propose(unit)->MovesText());
    if (has_judge()) search.set_engine(0);
    search.set_seed(spec().seed());
    return task;
  }

  std::string UnitText(uint64_t unit) const override {
    return fmt::format("proposal {}", unit + 1);
  }

  // Proposals that are the same position are repeats.
  absl::StatusOr<uint64_t> Check(uint64_t unit, const v1::UnitResult& result) const override {
    const std::unique_ptr<Position> position = Propose(unit);
    const v1::SearchResult& found = result.search();
    const bool is_over = position->outcome().over();
    if (!result.games().empty() || found.moves() != position->MovesText() ||
        (is_over && (found.has_score() || found.is_balanced())))
      return BadInput("it is not about its proposal");
    const bool may_be_kept = !is_over && (has_judge() || found.is_balanced());
    return may_be_kept ? SymmetricKey(*setup_->game, *position) : DeriveSeed(spec().seed(), unit);
  }

  absl::Status Count(uint64_t unit, const v1::UnitResult& result, bool repeat) override {
    if (!IsKept(spec(), result.search(), repeat)) return absl::OkStatus();
    kept_.set_count(kept_.count() + 1);
    kept_.set_proposals(unit + 1);
    return absl::OkStatus();
  }

  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& /*request*/) const override {
    return BadInput("a book has no games to add; make it again with its seed and a larger --count");
  }

  std::string SaveTotals() const override { return kept_.SerializeAsString(); }

  bool RestoreTotals(const std::string& bytes) override {
    v1::GenerateReport saved;
    if (!saved.ParseFromString(bytes)) return false;
    kept_ = std::move(saved);
    return true;
  }

  void DescribeProgress(v1::Job& job) const override { *job.mutable_generate() = kept_; }
  void DescribeResults(v1::Job& /*job*/) const override {}

 private:
  static constexpr uint64_t kMaxProposals = 1'000'000'000;

  const v1::JobSpec& spec() const { return setup_->spec; }
  bool has_judge() const { return !setup_->engines.empty(); }
  // The proposals in a row that may give nothing new.
  uint64_t Patience() const { return has_judge() ? 5000 : 100'000; }

  std::unique_ptr<Position> Propose(uint64_t unit) const {
    Random random(DeriveSeed(spec().seed(), unit));
    return setup_->game->ProposeOpening(random,
                                        static_cast<int>(spec().openings().generated().plies()));
  }

  std::shared_ptr<const JobSetup> setup_;
  v1::GenerateReport kept_;
};

}  // namespace

bool IsKept(const v1::JobSpec& spec, const v1::SearchResult& found, bool repeat) {
  const size_t plies = spec.openings().generated().plies();
  if (repeat || Words(found.moves()).size() != plies) return false;
  if (spec.engines().empty()) return found.is_balanced();
  const int64_t score = plies % 2 == 0 ? found.score() : -int64_t{found.score()};
  return found.has_score() && spec.generate().min_score() <= score &&
         score <= spec.generate().max_score();
}

absl::StatusOr<std::unique_ptr<Job>> MakeGenerate(std::shared_ptr<const JobSetup> setup,
                                                  std::vector<Opening> /*book*/) {
  const v1::Generate& terms = setup->spec.generate();
  if (terms.count() < 1 || terms.count() > kMaxOpenings || !setup->spec.openings().has_generated())
    return BadInput("a book is of 1 to {} openings that are made from the seed", kMaxOpenings);
  if (setup->engines.size() > 1) return BadInput("name one engine");
  for (const EngineSetup& engine : setup->engines) {
    if (!engine.is_program() && !engine.type->searches)
      return BadInput("{} gives no scores", engine.spec.name());
    if (!engine.limits.any()) return BadInput("{} has no limit", engine.spec.name());
  }
  return std::make_unique<GenerateJob>(std::move(setup));
}

}  // namespace leitai
