#include "coordinator/core/finish_notifier.h"

#include <string>
#include <vector>

#include "base/encoding.h"
#include "base/files.h"
#include "base/pause.h"
#include "base/system/command.h"
#include "base/system/log.h"
#include "base/text.h"
#include "job/job_json.h"
#include "job/job_report.h"

namespace leitai {

void FinishNotifier::Run(const std::stop_token& stop) {
  const std::stop_callback interrupt(stop, [this] { is_stopping_ = true; });
  absl::StatusOr<Store> store;
  while (Pause(stop, 250ms)) {
    if (!store.ok()) store = folder_.Connect();
    // What fails for want of the store is tried again.
    if (store.ok()) AnnounceAll(*store).IgnoreError();
  }
}

absl::Status FinishNotifier::AnnounceAll(Store& store) {
  ASSIGN_OR_RETURN(const std::vector<JobId> ids, store.UnannouncedJobIds());
  for (const JobId id : ids) {
    // First, so that a store which cannot be written does not make it say the same again and again.
    RETURN_IF_ERROR(store.SetUnannounced(id, false));
    const absl::Status announced = command_.empty() ? absl::OkStatus() : Announce(id);
    if (absl::IsCancelled(announced)) return store.SetUnannounced(id, true);
    if (!announced.ok())
      LogWarning({"on_finish_failed", id}, "--on-finish failed for job {}: {}", id,
                 MessageOf(announced));
  }
  return absl::OkStatus();
}

absl::Status FinishNotifier::Announce(JobId id) {
  constexpr Duration kPatience = 60s;
  constexpr size_t kKeptBytes = 2000;
  ASSIGN_OR_RETURN(const v1::Job job, describe_(id));
  ASSIGN_OR_RETURN(const std::unique_ptr<TemporaryFolder> scratch, TemporaryFolder::Create());
  const std::filesystem::path input = scratch->path() / "job.json";
  RETURN_IF_ERROR(ReplacePrivateFile(input, JsonText(JobJson(job)) + "\n"));
  // Nothing of the job is part of the command's text.
  ProcessOptions shell{.program = "/bin/sh",
                       .arguments = {"sh", "-c", "exec <\"$1\"; shift\n" + command_, "sh", input},
                       .environment = EnvironmentWithoutOurs()};
  const Report report = JobReport(job);
  shell.environment.insert(shell.environment.end(),
                           {fmt::format("LEITAI_JOB={}", id), "LEITAI_OUTCOME=" + report.outcome,
                            "LEITAI_ANSWER=" + Printable(report.answer.English(), kKeptBytes)});
  ASSIGN_OR_RETURN(const CommandResult result,
                   RunCommand(shell, kPatience, kKeptBytes, &is_stopping_));
  if (result.succeeded) return absl::OkStatus();
  return Broken("it {}: {}", result.ending, Printable(Trim(result.errors)));
}

}  // namespace leitai
