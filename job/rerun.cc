#include "job/rerun.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "job/games/match_flags.h"
#include "job/kinds/registry.h"
#include "job/spec/remark.h"
#include "job/spec/setup.h"

namespace leitai {

absl::StatusOr<ProgramSources> SourcesOf(const v1::Job& job, const BookReader& book_of) {
  ProgramSources sources([engines = job.spec().engines()](const std::string& version) {
    std::vector<v1::Program> programs;
    for (const v1::Engine& engine : engines) {
      if (engine.has_program() && engine.version() == version) programs.push_back(engine.program());
    }
    return programs;
  });
  // A sweep's books are with its jobs.
  for (const v1::Job& holder :
       job.spec().variants().empty() ? std::vector{job} : JobsWithUnits(job)) {
    const v1::Book& origin = holder.spec().openings().book();
    const std::string path = origin.path().empty() ? BookFileOf(job) : origin.path();
    if (!holder.spec().openings().has_book() || sources.BookAt(path) != nullptr) continue;
    ASSIGN_OR_RETURN(const std::string text, BookTextOf(holder, book_of));
    RETURN_IF_ERROR(sources.AddBook(path, origin, text));
  }
  return sources;
}

absl::StatusOr<WrittenJob> ChangedJob(const v1::Job& job, const Arguments& changes) {
  ASSIGN_OR_RETURN(WrittenJob written,
                   At(fmt::format("job {}", job.id()), WrittenJobOf(WithBookFile(job))));
  written.arguments.Remove(kNoteFlag.name);
  for (const Flag& flag : written.kind->flags) {
    if (!changes.Has(flag)) continue;
    for (const std::string& name : flag.outdates) written.arguments.Remove(name);
  }
  written.arguments.Override(changes);
  return written;
}

std::vector<v1::Remark> ChangedEngineWarnings(const v1::Job& job) {
  v1::JobSpec spec = job.spec();
  for (v1::Engine& engine : *spec.mutable_engines()) {
    if (engine.has_builtin()) engine.mutable_builtin()->clear_signature();
  }
  std::vector<v1::Remark> warnings;
  const absl::StatusOr<JobSetup> now = CompleteSpec(spec);
  for (int i = 0; now.ok() && i < spec.engines_size(); ++i) {
    const v1::Engine& engine = job.spec().engines(i);
    if (engine.builtin().signature() == now->spec.engines(i).builtin().signature()) continue;
    warnings.push_back(
        Warning("engine_changed",
                "{subject} is built in, and in this Leitai plays otherwise than in job {id}",
                {{"subject", engine.name()}, {"id", std::to_string(job.id())}}));
  }
  return warnings;
}

}  // namespace leitai
