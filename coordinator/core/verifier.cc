#include "coordinator/core/verifier.h"

#include <tuple>
#include <utility>

#include "base/system/log.h"
#include "base/system/sha256.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/record.pb.h"

namespace leitai {
namespace {

constexpr size_t kMaxMismatchedWorkers = 1000;

// Of all that must be equal, which is all but the times.
uint64_t DigestOf(v1::UnitResult result) {
  result.DiscardUnknownFields();
  result.clear_nanos();
  for (v1::GameRecord& game : *result.mutable_games()) game.mutable_figures()->clear_nanos();
  if (result.has_search()) {
    for (v1::Choice& choice : *result.mutable_search()->mutable_choices()) choice.clear_nanos();
  }
  return Fingerprint(result.SerializeAsString());
}

}  // namespace

void Verifier::Expect(uint64_t unit, const std::string& worker, const v1::UnitResult& result) {
  originals_[unit] = {worker, DigestOf(result)};
}

bool Verifier::Compare(uint64_t unit, const std::string& worker, const v1::UnitResult& result,
                       Ledger& ledger) {
  const Original original = std::move(originals_.extract(unit).mapped());
  v1::Incidents& incidents = ledger.EditIncidents();
  incidents.set_verified_units(incidents.verified_units() + 1);
  const bool agrees = DigestOf(result) == original.digest;
  for (const auto& [name, other] : {std::tie(worker, original.worker), {original.worker, worker}}) {
    Comparisons& own = comparisons_[name];
    ++(agrees ? own.agreed : own.differed);
    if (!agrees && own.differed_from.size() < 2) own.differed_from.insert(other);
  }
  if (agrees) return true;
  incidents.set_mismatched_units(incidents.mismatched_units() + 1);
  for (const std::string& name : {original.worker, worker}) {
    if (incidents.mismatches().size() < kMaxMismatchedWorkers ||
        incidents.mismatches().contains(name))
      ++(*incidents.mutable_mismatches())[name];
  }
  LogWarning({"mismatch", ledger.stored().id, original.worker, unit},
             "job {}: workers {} and {} played {} differently", ledger.stored().id, original.worker,
             worker, ledger.job().UnitText(unit));
  return false;
}

std::optional<std::string> Verifier::CauseAgainst(const std::string& worker) const {
  const Comparisons& own = comparisons_.at(worker);
  if (own.differed_from.size() < 2 || own.differed <= own.agreed) return std::nullopt;
  return fmt::format("it played {} units otherwise than workers such as {} and {} did",
                     own.differed, *own.differed_from.begin(), *own.differed_from.rbegin());
}

}  // namespace leitai
