// From a history's jobs to each commit's figures and the changes. docs/history.md has the method.
#pragma once

#include <string>
#include <vector>

#include "leitai/v1/control.pb.h"

namespace leitai {

// A history's jobs, as far along its range as they have come. A job is null until it has ended.
struct Survey {
  struct Entry {
    const v1::Job* build = nullptr;
    // The job that shows that it cannot be played.
    const v1::Job* failure = nullptr;
    std::string program;
  };

  // Two commits that are different programs.
  struct Link {
    int base = 0;
    int commit = 0;
    // No other program lies between them.
    bool is_parent = false;
    bool is_open = false;
    const v1::Job* games = nullptr;
    const v1::Job* timing = nullptr;
  };

  // The commits before the first that still has a job to come.
  int Done() const;

  std::vector<Entry> entries;
  // In the order of their later commits.
  std::vector<Link> links;
  // 0 if nothing is timed.
  uint32_t depth = 0;
  std::vector<const v1::Job*> failed_timings;
};

v1::HistoryReport FindChanges(const v1::JobSpec& spec, const Survey& survey);

// Whether some commit was only to be timed, and that gave no ratio.
bool HasUnmeasuredCommit(const v1::HistoryReport& report);

// It fails on a regression. It passes only if two commits or more were measured, the last among
// them, and none is unmeasured.
v1::Verdict VerdictOfHistory(const v1::HistoryReport& report);

}  // namespace leitai
