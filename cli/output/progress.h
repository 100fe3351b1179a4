#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <set>
#include <string>
#include <utility>

#include "base/time.h"
#include "cli/output/forecast.h"
#include "job/report/report.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// Shows how a job is getting on, on standard error: a live bar on a terminal, and otherwise a line
// now and then. Each warning is shown once, as it appears, though its figures grow.
class Progress {
 public:
  // `slots` is as Forecast takes it.
  explicit Progress(std::function<int()> slots);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { Clear(); }

  void Show(const v1::Job& job);
  void ShowWarnings(const v1::Job& job);

  // Takes the bar away.
  void Clear();

 private:
  // "120 of 300 games, 41.2 games/s, 4 s left".
  std::string Status(const Extent& extent, TimePoint now);

  const bool live_;
  Forecast forecast_;
  bool bar_shown_ = false;
  TimePoint next_line_;
  Duration line_interval_ = 5s;
  std::string waiting_;
  std::set<std::string> warned_;
  // What was done at recent times.
  std::deque<std::pair<TimePoint, uint64_t>> samples_;
};

}  // namespace leitai
