// What a tuning job may ask for, and what it gets if it does not say.
#pragma once

#include <cstdint>

#include "base/status.h"
#include "job/spec/setup.h"
#include "job/spec/submission.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

inline constexpr int kMaxParameters = 500;
inline constexpr uint32_t kMaxLag = 100'000;

// Fills in the defaults, and makes two engines of the one.
absl::Status CompleteTune(const JobSetup& setup, Submission& submission);
absl::Status CheckTune(const JobSetup& setup);

// The job with the one engine that it was sent with.
v1::JobSpec WithOneEngine(const v1::JobSpec& spec);

}  // namespace leitai
