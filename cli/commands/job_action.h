// What the commands that name a job have in common.
#pragma once

#include <functional>
#include <vector>

#include "cli/client/venue.h"

namespace leitai {

inline const Flag kAnyJob = {"id", "ID", "the job's number (the newest job)"};
inline const Flag kNamedJob = {"id", "ID", "the job's number"};

// A command that only asks about jobs should not make a data folder.
bool HasNoDataFolder(const Arguments& arguments);

// 0 stands for the newest.
absl::StatusOr<uint64_t> ReadJobId(const Arguments& arguments);
// At least one.
absl::StatusOr<std::vector<uint64_t>> ReadJobIds(const Arguments& arguments);

using JobAction = std::function<absl::StatusOr<ExitStatus>(const Arguments&, Venue&, uint64_t id)>;

// A command's `run`, which opens the venue first.
std::function<absl::StatusOr<ExitStatus>(const Arguments&)> AtVenue(JobAction action);

}  // namespace leitai
