#include "job/spec/training_games.h"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>
#include <unordered_set>
#include <vector>

#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/util/delimited_message_util.h>

#include "base/system/sha256.h"
#include "engine/game/types.h"
#include "job/spec/setup.h"

namespace leitai {
namespace {

// All that training reads of a game, after its length.
std::string DelimitedGame(const v1::GameRecord& played) {
  v1::GameRecord record;
  record.set_fen(played.fen());
  record.set_moves(played.moves());
  record.set_opening_plies(played.opening_plies());
  record.set_result(played.result());
  *record.mutable_figures()->mutable_scores() = played.figures().scores();
  *record.mutable_figures()->mutable_score_kinds() = played.figures().score_kinds();
  std::ostringstream bytes;
  google::protobuf::util::SerializeDelimitedToOstream(record, &bytes);
  return bytes.str();
}

// The jobs that hold the games.
absl::StatusOr<std::vector<v1::Job>> FindSources(
    const v1::JobSpec& spec, const google::protobuf::RepeatedField<uint64_t>& ids,
    JobReader& jobs) {
  ASSIGN_OR_RETURN(const JobSetup own, ReadSpec(spec));
  std::vector<v1::Job> sources;
  for (const uint64_t id : ids) {
    ASSIGN_OR_RETURN(const v1::Job job, jobs.Get(id));
    if (job.games() == 0) return BadInput("job {} has no games to learn from", job.id());
    std::ranges::move(JobsWithUnits(job), std::back_inserter(sources));
  }
  for (const v1::Job& job : sources) {
    ASSIGN_OR_RETURN(const JobSetup setup, ReadSpec(job.spec()));
    if (setup.game->Title() != own.game->Title()) {
      return BadInput("job {} is of {} but the fit is of {}; name jobs of one game and its rules",
                      job.id(), setup.game->Title(), own.game->Title());
    }
  }
  return sources;
}

}  // namespace

uint64_t GameIdentity(const v1::GameRecord& record) {
  return Fingerprint(record.fen() + "\n" + record.moves());
}

absl::Status WriteTrainingGames(const v1::JobSpec& spec,
                                const google::protobuf::RepeatedField<uint64_t>& ids,
                                uint64_t enough_plies, JobReader& jobs, const ChunkSink& sink) {
  ASSIGN_OR_RETURN(const std::vector<v1::Job> sources, FindSources(spec, ids, jobs));
  // A game counts once, or it could be both fitted to and held out.
  std::unordered_set<uint64_t> seen;
  uint64_t plies = 0;
  const auto write = [&](const v1::StoredUnit& unit) -> absl::Status {
    for (const v1::GameRecord& record : unit.result().games()) {
      if (unit.repeat() || IsForfeit(record.reason()) || !seen.insert(GameIdentity(record)).second)
        continue;
      RETURN_IF_ERROR(sink(DelimitedGame(record)));
      plies += record.figures().nanos_size();
    }
    return plies >= enough_plies ? absl::CancelledError() : absl::OkStatus();
  };
  for (const v1::Job& source : sources) {
    const absl::Status status = jobs.Export(UnitsOf(source), write);
    if (plies >= enough_plies && absl::IsCancelled(status)) break;
    RETURN_IF_ERROR(status);
  }
  return absl::OkStatus();
}

absl::Status ReadTrainingGames(
    const std::filesystem::path& path,
    const std::function<absl::StatusOr<bool>(const v1::GameRecord&)>& visit) {
  std::ifstream file(path, std::ios::binary);
  if (!file.is_open()) return Broken("cannot read {}: {}", path.string(), ErrnoText());
  google::protobuf::io::IstreamInputStream stream(&file);
  for (bool wants_more = true; wants_more;) {
    v1::GameRecord record;
    if (bool at_end = false;
        !google::protobuf::util::ParseDelimitedFromZeroCopyStream(&record, &stream, &at_end)) {
      if (at_end && !file.bad()) break;
      return Broken("the games in {} are damaged", path.string());
    }
    ASSIGN_OR_RETURN(wants_more, visit(record));
  }
  return absl::OkStatus();
}

}  // namespace leitai
