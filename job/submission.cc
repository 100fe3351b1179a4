#include "job/submission.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/status.h"
#include "engine/game/adjudication.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "job/games/job_book.h"
#include "job/kinds/kind.h"
#include "job/kinds/registry.h"
#include "job/options/flag.h"
#include "job/options/spec_fields.h"
#include "job/spec/setup.h"
#include "job/spec/submission.h"
#include "job/spec/version.h"
#include "leitai/v1/job.pb.h"

namespace leitai {
namespace {

absl::Status CheckOpeningLength(const JobSetup& setup, int plies) {
  const int most = setup.adjudication.max_plies > 0 ? setup.adjudication.max_plies : kMaxGamePlies;
  if (plies < most) return absl::OkStatus();
  return BadInput("an opening of {} plies leaves nothing to play before the limit of {}", plies,
                  most);
}

// Also rewrites each opening in the one way that records are compared with.
absl::Status CheckBook(const JobSetup& setup, std::vector<Opening>& book) {
  if (setup.spec.openings().has_book() == book.empty()) {
    return BadInput("a job needs both a book and its openings, or neither");
  }
  std::unordered_set<uint64_t> seen;
  for (Opening& opening : book) {
    const auto place = [&] { return fmt::format("opening {}", &opening - book.data() + 1); };
    const absl::StatusOr<std::unique_ptr<Position>> opened = setup.game->Open(opening);
    if (!opened.ok()) return At(place(), opened.status());
    const Position& position = **opened;
    if (position.outcome().over()) return BadInput("{} is already decided", place());
    if (!seen.insert(position.key()).second) return BadInput("{} is a duplicate", place());
    RETURN_IF_ERROR(CheckOpeningLength(setup, position.plies()));
    opening = {opening.fen.empty() ? "" : position.start_fen(), position.MovesText()};
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Submission> ReadSubmission(const JobKind& kind, const JobRequest& request) {
  RETURN_IF_ERROR(request.arguments.Check(kind.flags + Flags{kind.operands}));
  Submission submission;
  v1::JobSpec::GetReflection()->MutableMessage(
      &submission.spec, v1::JobSpec::descriptor()->FindFieldByName(kind.name));
  StoreFlags(kind.flags, request.arguments, submission);
  RETURN_IF_ERROR(kind.read(request, submission));
  // On a copy: it is the coordinator's build that the job pins.
  Submission trial = submission;
  RETURN_IF_ERROR(CompleteSubmission(trial));
  return submission;
}

absl::Status CompleteSubmission(Submission& submission) {
  for (const v1::Engine& engine : submission.spec.engines()) {
    if (engine.program().environment_is_hidden()) {
      return BadInput("{}: its variables have no values; get its job with show_environment",
                      engine.name());
    }
  }
  if (submission.spec.openings().has_book()) {
    submission.spec.mutable_openings()->mutable_book()->set_size(submission.book.size());
  }
  ASSIGN_OR_RETURN(JobSetup setup, CompleteSpec(submission.spec));
  RETURN_IF_ERROR(CheckBook(setup, submission.book));
  RETURN_IF_ERROR(CheckOpeningLength(setup, setup.spec.openings().generated().plies()));
  submission.spec = setup.spec;
  submission.spec.clear_inputs();
  if (const JobKind* kind = KindOf(setup.spec); kind != nullptr && kind->complete != nullptr)
    RETURN_IF_ERROR(kind->complete(setup, submission));
  ASSIGN_OR_RETURN(setup, ReadJobSetup(submission.spec));
  // Engines whose settings change with each task may well start as one version.
  if (setup.workload.trials().empty())
    std::ranges::move(SameVersionWarnings(submission.spec), std::back_inserter(submission.remarks));
  OrderBook(submission.spec, submission.book);
  return MakeJob(std::make_shared<const JobSetup>(std::move(setup))).status();
}

}  // namespace leitai
