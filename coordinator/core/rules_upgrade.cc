#include "coordinator/core/rules_upgrade.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "engine/game/game.h"
#include "engine/game/position.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/record.pb.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

bool EndsTheSame(const Game& game, const v1::GameRecord& record) {
  const absl::StatusOr<std::unique_ptr<Position>> start = game.Start(record.fen());
  if (!start.ok()) return false;
  Position& position = **start;
  for (const std::string_view move : Words(record.moves())) {
    if (position.outcome().over() || !position.PlayText(move).ok()) return false;
  }
  return !position.outcome().over() || position.outcome().result == FromWire(record.result());
}

}  // namespace

absl::Status AdoptCurrentRules(Store& store, JobId id) {
  ASSIGN_OR_RETURN(StoredJob job, store.FindJob(id));
  ASSIGN_OR_RETURN(const JobSetup setup, ReadSpec(job.spec));
  const int current = setup.game->type().rules_version;
  if (std::cmp_greater_equal(job.spec.rules_version(), current)) return absl::OkStatus();
  bool is_untouched = true;
  ASSIGN_OR_RETURN(const std::vector<uint64_t> units, store.UnitsWithResults(id, 0));
  for (const uint64_t unit : units) {
    RETURN_IF_ERROR(store.VisitResult(id, unit, [&](const v1::StoredUnit& stored) {
      is_untouched = std::ranges::all_of(
          stored.result().games(),
          [&](const v1::GameRecord& record) { return EndsTheSame(*setup.game, record); });
    }));
    if (!is_untouched) return absl::OkStatus();
  }
  job.spec.set_rules_version(current);
  return store.Transact([&] { return store.UpdateJob(job); });
}

}  // namespace leitai
