#include "job/kinds/registry.h"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "base/status.h"
#include "engine/formats/notations.h"
#include "engine/game/game.h"
#include "engine/registry.h"
#include "job/kinds/best/kind.h"
#include "job/kinds/bisect/kind.h"
#include "job/kinds/build/kind.h"
#include "job/kinds/evolve/kind.h"
#include "job/kinds/fit/kind.h"
#include "job/kinds/generate/kind.h"
#include "job/kinds/history/kind.h"
#include "job/kinds/kind.h"
#include "job/kinds/review/kind.h"
#include "job/kinds/selfplay/kind.h"
#include "job/kinds/speed/kind.h"
#include "job/kinds/sprt/kind.h"
#include "job/kinds/stages/kind.h"
#include "job/kinds/suite/kind.h"
#include "job/kinds/sweep/kind.h"
#include "job/kinds/tournament/kind.h"
#include "job/kinds/train/kind.h"
#include "job/kinds/tune/kind.h"
#include "job/spec/job.h"
#include "job/spec/job_reader.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

const std::vector<JobKind>& JobKinds() {
  static const std::vector<JobKind> kKinds = {
      TournamentKind(), SprtKind(),   StagesKind(),  BestKind(),   SpeedKind(),   SweepKind(),
      SuiteKind(),      ReviewKind(), HistoryKind(), BisectKind(), BuildKind(),   SelfPlayKind(),
      TuneKind(),       FitKind(),    TrainKind(),   EvolveKind(), GenerateKind()};
  return kKinds;
}

const JobKind* KindOf(const v1::JobSpec& spec) {
  const auto* field = v1::JobSpec::descriptor()->FindFieldByNumber(spec.kind_case());
  if (field == nullptr) return nullptr;
  const auto found = std::ranges::find(JobKinds(), field->name(), &JobKind::name);
  return found == JobKinds().end() ? nullptr : &*found;
}

v1::Workload WorkloadOf(const v1::JobSpec& spec) {
  const JobKind* kind = KindOf(spec);
  return kind == nullptr || kind->workload == nullptr ? v1::Workload() : kind->workload(spec);
}

absl::StatusOr<JobSetup> ReadJobSetup(const v1::JobSpec& spec) {
  ASSIGN_OR_RETURN(JobSetup setup, ReadSpec(spec));
  setup.workload = WorkloadOf(spec);
  return setup;
}

absl::StatusOr<std::unique_ptr<Job>> MakeJob(std::shared_ptr<const JobSetup> setup,
                                             std::vector<Opening> book) {
  const JobKind* kind = KindOf(setup->spec);
  if (kind == nullptr) return BadInput("the job is of no kind that this Leitai knows");
  return kind->make(std::move(setup), std::move(book));
}

bool IsWorkflow(const v1::JobSpec& spec) {
  return KindOf(spec) != nullptr && KindOf(spec)->is_workflow;
}

v1::JobSpec AsWritten(const v1::JobSpec& spec) {
  const JobKind* kind = KindOf(spec);
  return kind == nullptr || kind->as_written == nullptr ? spec : kind->as_written(spec);
}

absl::StatusOr<std::string> BookTextOf(const v1::Job& job, const BookReader& book_of) {
  if (const JobKind* kind = KindOf(job.spec()); kind != nullptr && kind->book_text != nullptr)
    return kind->book_text(job.spec());
  ASSIGN_OR_RETURN(const GameType* game, FindGameType(job.spec().game()));
  ASSIGN_OR_RETURN(const std::vector<Opening> book, book_of(job.id()));
  return BookText(*game, book);
}

absl::StatusOr<v1::Job> JobWithGames(JobReader& jobs, uint64_t id) {
  const auto has_games = [](const v1::Job& job) {
    return KindOf(job.spec()) != nullptr && KindOf(job.spec())->has_games;
  };
  ASSIGN_OR_RETURN(v1::Job named, jobs.Get(id));
  if (has_games(named)) return named;
  for (uint64_t earlier = id == 0 ? named.id() - 1 : 0; earlier > 0; --earlier) {
    absl::StatusOr<v1::Job> job = jobs.Get(earlier);
    if (job.ok() ? has_games(*job) && job->parent() == 0 : !absl::IsNotFound(job.status()))
      return job;
  }
  return BadInput(
      "job {0} is of a kind that has no games; `leitai job report {0}` gives its result",
      named.id());
}

}  // namespace leitai
