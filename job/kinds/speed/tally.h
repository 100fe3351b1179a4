#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "leitai/store/v1/tally.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/record.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

// A ratio's interval is trusted only from this many samples on.
inline constexpr uint64_t kMinSamples = 20;

// Adds up speed samples, apart for each model of processor. Its size does not grow with their
// number.
class SpeedTally {
 public:
  // `spec` must outlive the tally.
  explicit SpeedTally(const v1::JobSpec& spec) : spec_(spec) {}

  // The result must be sound.
  void Count(const v1::UnitResult& result);
  std::string Save() const { return totals_.SerializeAsString(); }
  bool Restore(const std::string& bytes);

  // Spent on all the samples.
  double seconds() const { return totals_.seconds(); }

  // How many of the job's depths the engine may still finish on some processor.
  int DepthsWorthTrying(int engine) const;

  v1::SpeedReport Report() const;

 private:
  using Cpu = store::v1::CpuTally;

  int depths() const { return spec_.speed().depths_size(); }
  const store::v1::DepthTally& Cell(const Cpu& cpu, int engine, int depth) const {
    return cpu.cells(engine * depths() + depth);
  }
  // How many depths, from the first, it has finished in every sample.
  int FinishedDepths(const Cpu& cpu, int engine) const;
  v1::DepthSpeed ReportDepth(const Cpu& cpu, int engine, int depth) const;
  v1::EngineSpeed ReportEngine(const Cpu& cpu, int engine) const;
  std::optional<bool> NodesChanged(const Cpu& cpu, int engine, int depths) const;

  const v1::JobSpec& spec_;
  store::v1::SpeedTally totals_;
};

}  // namespace leitai
