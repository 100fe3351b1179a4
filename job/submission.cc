#include "job/submission.h"

#include <algorithm>
#include <iterator>
#include <memory>
#include <span>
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
#include "job/versions/commit_range.h"
#include "job/versions/flag_sweep.h"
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

absl::StatusOr<Submission> ReadOneJob(const JobKind& kind, const JobRequest& request) {
  RETURN_IF_ERROR(request.arguments.Check(kind.flags + Flags{kind.operands}));
  Submission submission;
  v1::JobSpec::GetReflection()->MutableMessage(
      &submission.spec, v1::JobSpec::descriptor()->FindFieldByName(kind.name));
  StoreFlags(kind.flags, request.arguments, submission);
  RETURN_IF_ERROR(kind.read(request, submission));
  return submission;
}

// Makes `part` a variant of the sweep, whose book it joins.
void TakeVariant(Submission part, v1::Variant& variant, Submission& sweep) {
  if (part.spec.openings().has_book())
    part.spec.mutable_openings()->mutable_book()->set_size(part.book.size());
  *variant.mutable_spec() = std::move(part.spec);
  std::ranges::move(part.book, std::back_inserter(sweep.book));
  std::ranges::move(part.remarks, std::back_inserter(sweep.remarks));
}

absl::StatusOr<Submission> ReadVariants(const JobKind& kind, const JobRequest& request,
                                        const std::vector<VariantArguments>& variants) {
  Submission sweep;
  for (const auto& [arguments, swept] : variants) {
    ASSIGN_OR_RETURN(Submission part, ReadOneJob(kind, {arguments, request.sources, request.jobs}));
    if (sweep.spec.variants().empty()) sweep.spec = part.spec;
    v1::Variant& variant = *sweep.spec.add_variants();
    variant.mutable_flags()->Assign(swept.begin(), swept.end());
    TakeVariant(std::move(part), variant, sweep);
  }
  return sweep;
}

// The sweep keeps its labels and its place in the fleet, and takes the rest from its first variant.
absl::Status CompleteVariants(Submission& sweep) {
  const v1::JobSpec sent = std::exchange(sweep.spec, {});
  const std::vector<Opening> books = std::exchange(sweep.book, {});
  if (sent.variants_size() > kMaxVariants)
    return BadInput("a sweep is limited to {} variants", kMaxVariants);
  std::span<const Opening> rest = books;
  for (v1::Variant variant : sent.variants()) {
    const size_t openings = std::min(rest.size(), variant.spec().openings().book().size());
    Submission part{variant.spec(), {rest.begin(), rest.begin() + static_cast<int64_t>(openings)}};
    rest = rest.subspan(openings);
    if (!part.spec.variants().empty()) return BadInput("a variant cannot be a sweep");
    if (!part.spec.has_seed() && sweep.spec.has_seed()) part.spec.set_seed(sweep.spec.seed());
    RETURN_IF_ERROR(At(VariantLabel(variant), CompleteSubmission(part)));
    if (sweep.spec.variants().empty()) sweep.spec = part.spec;
    TakeVariant(std::move(part), variant, sweep);
    *sweep.spec.add_variants() = std::move(variant);
  }
  CopyLabels(sent, sweep.spec);
  sweep.spec.mutable_openings()->mutable_none();
  sweep.spec.mutable_sweep();
  ASSIGN_OR_RETURN(JobSetup setup, CompleteSpec(sweep.spec));
  sweep.spec = setup.spec;
  return MakeJob(std::make_shared<const JobSetup>(std::move(setup))).status();
}

}  // namespace

absl::StatusOr<Submission> ReadSubmission(const JobKind& kind, const JobRequest& request) {
  ASSIGN_OR_RETURN(const std::vector<VariantArguments> variants,
                   ExpandFlagSweeps(kind.flags, request.arguments));
  if (variants.size() > 1 && !kind.takes_sweeps) {
    const Given& given = *request.arguments.Last({.name = variants[0].swept[0].name()});
    return BadInput("{}: a {} job takes no sweep in a flag of its own", given.place, kind.name);
  }
  ASSIGN_OR_RETURN(Submission submission, variants.size() > 1
                                              ? ReadVariants(kind, request, variants)
                                              : ReadOneJob(kind, request));
  // On a copy: it is the coordinator's build that the job pins.
  Submission trial = submission;
  RETURN_IF_ERROR(CompleteSubmission(trial));
  return submission;
}

absl::Status CompleteSubmission(Submission& submission) {
  if (!submission.spec.variants().empty()) return CompleteVariants(submission);
  if (submission.spec.has_range()) RETURN_IF_ERROR(CheckCommitRange(submission.spec));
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
  const JobKind* kind = KindOf(setup.spec);
  if (kind != nullptr && setup.spec.engines_size() > kind->max_engines)
    return BadInput("a {} job is limited to {} engines", kind->name, kind->max_engines);
  if (kind == nullptr || kind->book_text == nullptr) {
    RETURN_IF_ERROR(CheckBook(setup, submission.book));
  } else if (!submission.book.empty()) {
    return BadInput("a {} job holds its own positions, and takes no openings", kind->name);
  }
  RETURN_IF_ERROR(CheckOpeningLength(setup, setup.spec.openings().generated().plies()));
  submission.spec = setup.spec;
  submission.spec.clear_inputs();
  submission.spec.clear_outputs();
  if (kind != nullptr && kind->complete != nullptr)
    RETURN_IF_ERROR(kind->complete(setup, submission));
  ASSIGN_OR_RETURN(setup, ReadJobSetup(submission.spec));
  // Engines whose settings change with each task may well start as one version.
  if (setup.workload.trials().empty())
    std::ranges::move(SameVersionWarnings(submission.spec), std::back_inserter(submission.remarks));
  OrderBook(submission.spec, submission.book);
  return MakeJob(std::make_shared<const JobSetup>(std::move(setup))).status();
}

}  // namespace leitai
