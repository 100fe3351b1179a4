#include "job/job_filter.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.h"
#include "job/kinds/registry.h"
#include "job/report/outcome.h"
#include "job/versions/flag_sweep.h"

namespace leitai {
namespace {

bool HasPart(std::string_view text, std::string_view part) {
  return Lower(text).find(Lower(part)) != std::string::npos;
}

bool IsKind(const JobKind* kind, std::string_view name) {
  return kind != nullptr &&
         (EqualsIgnoreCase(kind->name, name) || EqualsIgnoreCase(kind->alias, name));
}

// With `in_subjects`, the commits' subjects are searched too.
bool HasEngine(const v1::JobSpec& spec, const std::string& text, bool in_subjects) {
  const auto is_commit = [&](const std::string& hash, const std::string& subject) {
    return hash.starts_with(Lower(text)) || (in_subjects && HasPart(subject, text));
  };
  return std::ranges::any_of(spec.engines(),
                             [&](const v1::Engine& engine) {
                               const v1::Bundle& bundle = engine.program().bundle();
                               return HasPart(engine.name(), text) ||
                                      engine.version().starts_with(Lower(text)) ||
                                      is_commit(bundle.commit(), bundle.subject());
                             }) ||
         std::ranges::any_of(spec.range().commits(), [&](const v1::Commit& commit) {
           return is_commit(commit.hash(), commit.subject());
         });
}

}  // namespace

absl::Status CheckFilter(const v1::JobFilter& filter) {
  const auto is_wanted = [&](const JobKind& kind) { return IsKind(&kind, filter.kind()); };
  if (!filter.kind().empty() && std::ranges::none_of(JobKinds(), is_wanted)) {
    std::vector<std::string> kinds;
    for (const JobKind& kind : JobKinds()) kinds.push_back(kind.name);
    return BadInput("there is no kind of job {}; {}", Quoted(filter.kind()),
                    Suggestion(filter.kind(), kinds));
  }
  const std::vector<std::string> states = {"running",   "interrupted", "paused",
                                           "cancelled", "broken",      "finished",
                                           "passed",    "failed",      "inconclusive"};
  if (filter.state().empty() || std::ranges::count(states, Lower(filter.state())) > 0)
    return absl::OkStatus();
  return BadInput("there is no state {}; {}", Quoted(filter.state()),
                  Suggestion(filter.state(), states));
}

bool SpecMatches(const v1::JobFilter& filter, const v1::JobSpec& spec) {
  // A test with --then or a sweep is also of the kind that its user asked for.
  if (!filter.kind().empty() && !IsKind(KindOf(spec), filter.kind()) &&
      !IsKind(KindOf(AsWritten(spec)), filter.kind()))
    return false;
  if (!filter.engine().empty() && !HasEngine(spec, filter.engine(), false)) return false;
  const std::string& text = filter.text();
  return HasPart(spec.name(), text) || HasPart(spec.note(), text) || HasEngine(spec, text, true) ||
         std::ranges::any_of(spec.variants(), [&](const v1::Variant& variant) {
           return HasPart(VariantLabel(variant), text);
         });
}

bool StateMatches(const v1::JobFilter& filter, const v1::Job& job) {
  return filter.state().empty() || EqualsIgnoreCase(filter.state(), StateName(job.state())) ||
         EqualsIgnoreCase(filter.state(), OutcomeWord(job));
}

}  // namespace leitai
