#include "cli/commands/job_action.h"

#include "base/text.h"

namespace leitai {

bool HasNoDataFolder(const Arguments& arguments) {
  std::error_code ignored;
  return !arguments.Has("coordinator") &&
         !std::filesystem::exists(DataFolderOf(arguments), ignored);
}

absl::StatusOr<std::vector<uint64_t>> ReadJobIds(const Arguments& arguments) {
  std::vector<uint64_t> ids;
  for (const Given& given : arguments.All("id")) {
    const int64_t id = ToInt(given.text).value_or(0);
    if (id < 1)
      return BadInput("{} is not a job's number; `leitai job list` shows them", Quoted(given.text));
    ids.push_back(id);
  }
  if (HasNoDataFolder(arguments))
    return BadInput("there are no jobs in {}", DataFolderOf(arguments).string());
  if (ids.empty()) ids.push_back(0);
  return ids;
}

absl::StatusOr<uint64_t> ReadJobId(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const std::vector<uint64_t> ids, ReadJobIds(arguments));
  return ids.back();
}

std::function<absl::StatusOr<ExitStatus>(const Arguments&)> AtVenue(JobAction action) {
  return [action = std::move(action)](const Arguments& arguments) -> absl::StatusOr<ExitStatus> {
    ASSIGN_OR_RETURN(const uint64_t id, ReadJobId(arguments));
    ASSIGN_OR_RETURN(const std::unique_ptr<Venue> venue, Venue::Open(arguments));
    return action(arguments, *venue, id);
  };
}

}  // namespace leitai
