#include "cli/output/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <absl/strings/ascii.h>

#include "base/files.h"
#include "cli/output/job_text.h"
#include "cli/output/print.h"
#include "cli/output/table.h"

namespace leitai {
namespace {

// The rate is taken over this many changes of the count.
constexpr size_t kRateSamples = 150;
constexpr std::string_view kEraseLine = "\r\x1B[K";

uint64_t GamesLeft(const v1::Job& job) {
  return job.has_sprt() ? job.sprt().games_left()
                        : job.planned_games() - std::min(job.games(), job.planned_games());
}

int TerminalWidth() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress()
    : live_(isatty(STDERR_FILENO) != 0 && EnvironmentValue("TERM") != "dumb"),
      next_line_(Now() + 5s) {}

void Progress::Show(const v1::Job& job) {
  ShowWarnings(job);
  const std::string waiting =
      job.state() == v1::JOB_STATE_PAUSED ? "the job is paused" : job.waiting();
  if (std::exchange(waiting_, waiting) != waiting && !waiting_.empty()) {
    Clear();
    PrintNotice("waiting: " + waiting_);
  }
  const TimePoint now = Now();
  const std::string status = Status(job, now);
  if (live_) {
    const int width = TerminalWidth() - 1;
    const int room =
        job.planned_games() == 0 ? 0 : std::clamp(width - (job.has_sprt() ? 90 : 60), 0, 30);
    const auto done =
        static_cast<int>(room * job.games() / std::max<uint64_t>(job.games() + GamesLeft(job), 1));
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
  for (const std::string& warning : job.warnings()) {
    // The counts in a warning grow as the job goes on.
    std::string kind = warning;
    std::erase_if(kind, [](char c) { return absl::ascii_isdigit(c) || c == 's'; });
    if (!warned_.insert(kind).second) continue;
    Clear();
    PrintNotice("warning: " + warning);
  }
}

void Progress::Clear() {
  if (std::exchange(bar_shown_, false)) WriteAll(STDERR_FILENO, kEraseLine).IgnoreError();
}

std::string Progress::Status(const v1::Job& job, TimePoint now) {
  if (samples_.empty() || samples_.back().second != job.units())
    samples_.emplace_back(now, job.units());
  if (samples_.size() > kRateSamples) samples_.pop_front();
  std::string status = ExtentText(job);
  if (job.has_sprt())
    status += fmt::format(", LLR {:.2f} {}", job.sprt().llr(), ModelName(job.spec().sprt()));
  const auto [then, units_then] = samples_.front();
  if (job.units() <= units_then || job.games() == 0) return status;
  const double rate = (job.units() - units_then) / Seconds(now - then) * job.games() / job.units();
  const uint64_t games_left = GamesLeft(job);
  return fmt::format(
      "{}, {} games/s, {}{} left", status, ShortNumber(rate),
      job.has_sprt() ? fmt::format("about {} games and ", ShortNumber(games_left)) : "",
      DurationText(FromSeconds(std::clamp(std::ceil(games_left / rate), 1.0, 1e9))));
}

}  // namespace leitai
