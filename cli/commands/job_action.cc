#include "cli/commands/job_action.h"

#include <filesystem>
#include <memory>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "cli/args/command.h"
#include "job/options/arguments.h"

namespace leitai {

bool HasNoDataFolder(const Arguments& arguments) {
  std::error_code ignored;
  return !arguments.Has(kCoordinatorFlag) &&
         !std::filesystem::exists(DataFolderOf(arguments), ignored);
}

absl::StatusOr<uint64_t> ReadJobId(const Arguments& arguments) {
  const Given* given = arguments.Last(kAnyJob);
  const int64_t id = given == nullptr ? 0 : ToInt(given->text).value_or(0);
  if (given != nullptr && id < 1)
    return BadInput("{} is not a job's number; `leitai job list` shows them", Quoted(given->text));
  if (HasNoDataFolder(arguments))
    return BadInput("there are no jobs in {}", DataFolderOf(arguments).string());
  return id;
}

std::function<absl::StatusOr<ExitStatus>(const Arguments&)> Connected(JobAction action) {
  return [action = std::move(action)](const Arguments& arguments) -> absl::StatusOr<ExitStatus> {
    ASSIGN_OR_RETURN(const uint64_t id, ReadJobId(arguments));
    ASSIGN_OR_RETURN(const std::unique_ptr<ControlConnection> connection,
                     ControlConnection::Open(arguments));
    return action(arguments, *connection, id);
  };
}

}  // namespace leitai
