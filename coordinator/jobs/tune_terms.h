// What a tuning job may ask for, and what it gets if it does not say.
#pragma once

#include "proto/wire/setup.h"

namespace leitai {

inline constexpr int kMostParameters = 500;
inline constexpr uint32_t kLongestLag = 100'000;

// Fills in the defaults, and makes two engines of the one.
absl::Status CompleteTune(const JobSetup& setup, v1::JobSpec& spec);

absl::Status CheckTune(const JobSetup& setup);

// The one engine that the job was sent with.
v1::Engine TunedEngine(const v1::JobSpec& spec);

// The default that a program announces for an option, if that is a number or a switch.
std::optional<double> AnnouncedDefault(const v1::Engine& engine, const std::string& name);

}  // namespace leitai
