#include "cli/commands/job_action.h"

#include "base/text.h"

namespace leitai {

bool HasNoDataFolder(const Arguments& arguments) {
  std::error_code ignored;
  return !arguments.Has("coordinator") &&
         !std::filesystem::exists(DataFolderOf(arguments), ignored);
}

absl::StatusOr<uint64_t> ReadJobId(const Arguments& arguments) {
  const std::optional<int64_t> id = ToInt(arguments.Text("id", "0"));
  if (id < (arguments.Has("id") ? 1 : 0)) {
    return BadInput("{} is not a job's number; `leitai job list` shows them",
                    Quoted(arguments.Text("id")));
  }
  if (HasNoDataFolder(arguments))
    return BadInput("there are no jobs in {}", DataFolderOf(arguments).string());
  return *id;
}

std::function<absl::StatusOr<ExitStatus>(const Arguments&)> AtVenue(JobAction action) {
  return [action = std::move(action)](const Arguments& arguments) -> absl::StatusOr<ExitStatus> {
    ASSIGN_OR_RETURN(const uint64_t id, ReadJobId(arguments));
    ASSIGN_OR_RETURN(const std::unique_ptr<Venue> venue, Venue::Open(arguments));
    return action(arguments, *venue, id);
  };
}

}  // namespace leitai
