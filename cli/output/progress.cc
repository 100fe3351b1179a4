#include "cli/output/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>

#include "base/files.h"
#include "cli/output/print.h"
#include "job/job_report.h"
#include "job/report/report.h"
#include "job/report/wording.h"
#include "job/spec/remark.h"

namespace leitai {
namespace {

constexpr std::string_view kEraseLine = "\r\x1B[K";

int TerminalWidth() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress(std::function<int()> slots)
    : live_(isatty(STDERR_FILENO) != 0 && EnvironmentValue("TERM") != "dumb"),
      forecast_(std::move(slots)),
      next_line_(Now() + 5s) {}

void Progress::Show(const v1::Job& job) {
  ShowWarnings(job);
  const std::string waiting =
      job.state() == v1::JOB_STATE_PAUSED ? "the job is paused" : job.waiting();
  if (std::exchange(waiting_, waiting) != waiting) {
    Clear();
    if (!waiting_.empty()) PrintNotice("waiting: " + waiting_);
  }
  const TimePoint now = Now();
  const Extent extent = ExtentOf(job);
  if (const std::optional<Duration> time = forecast_.Note(job, extent, now)) {
    Clear();
    PrintNotice(fmt::format("estimate: about {} to go", DurationText(*time)));
  }
  const std::string status =
      List({extent.text, extent.status}).English() + pace_.Note(extent, !waiting.empty(), now);
  if (live_) {
    const int width = TerminalWidth() - 1;
    const int room =
        extent.left == 0 ? 0 : std::clamp(width - (extent.status.empty() ? 60 : 90), 0, 30);
    const auto done =
        static_cast<int>(room * extent.done / std::max<uint64_t>(extent.done + extent.left, 1));
    const std::string bar =
        room == 0 ? "" : fmt::format("[{:#<{}}{:.<{}}] ", "", done, "", room - done);
    WriteAll(STDERR_FILENO, fmt::format("{}{:.{}}", kEraseLine, bar + status, width)).IgnoreError();
    bar_shown_ = true;
  } else if (now >= next_line_) {
    PrintNotice(status);
    line_interval_ = std::min<Duration>(2 * line_interval_, 60s);
    next_line_ = now + line_interval_;
  }
}

void Progress::ShowWarnings(const v1::Job& job) {
  std::vector<v1::Remark> fresh;
  for (const v1::Remark& remark : job.remarks()) {
    if (warned_.insert(remark.subject() + "\n" + RemarkTopic(remark)).second)
      fresh.push_back(remark);
  }
  for (const Wording& warning : GroupRemarks(fresh, true)) {
    Clear();
    PrintNotice("warning: " + warning.English());
  }
}

void Progress::Clear() {
  if (std::exchange(bar_shown_, false)) WriteAll(STDERR_FILENO, kEraseLine).IgnoreError();
}

}  // namespace leitai
