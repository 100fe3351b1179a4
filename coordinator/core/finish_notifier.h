#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <thread>

#include "base/status.h"
#include "coordinator/store/data_folder.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// Runs a coordinator's --on-finish command for each job that has ended, one at a time and on a
// thread of its own. The store keeps which are still to be announced, so a restart loses none.
class FinishNotifier {
 public:
  using Describer = std::function<absl::StatusOr<v1::Job>(JobId)>;

  // With no command, it only marks the jobs as announced.
  FinishNotifier(const DataFolder& folder, std::string command, Describer describe)
      : folder_(folder),
        command_(std::move(command)),
        describe_(std::move(describe)),
        thread_([this](const std::stop_token& stop) { Run(stop); }) {}

 private:
  void Run(const std::stop_token& stop);
  absl::Status AnnounceAll(Store& store);
  absl::Status Announce(JobId id);

  const DataFolder& folder_;
  const std::string command_;
  const Describer describe_;
  std::atomic<bool> is_stopping_ = false;
  std::jthread thread_;
};

}  // namespace leitai
