#pragma once

#include <functional>
#include <set>
#include <string>

#include "base/time.h"
#include "cli/output/forecast.h"
#include "cli/output/pace.h"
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
  const bool live_;
  Forecast forecast_;
  Pace pace_;
  bool bar_shown_ = false;
  TimePoint next_line_;
  Duration line_interval_ = 5s;
  std::string waiting_;
  std::set<std::string> warned_;
};

}  // namespace leitai
