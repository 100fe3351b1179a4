// A sweep in a job's own flag, such as --rule '{freestyle,renju}'.
#pragma once

#include <string>
#include <vector>

#include "base/status.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

inline constexpr int kMaxVariants = 64;

// All may but one whose values add up, the game, and those that change no game.
bool MayBeSwept(const Flag& flag);

// The values of a sweep; or else the text alone.
std::vector<std::string> SweptValues(const std::string& text);
// The reverse.
std::string SweepText(const std::vector<std::string>& values);

struct VariantArguments {
  Arguments arguments;
  // The values of the flags that are swept, with paths made absolute.
  std::vector<v1::Setting> swept;
};

// One for each combination of the swept values, and so just one if there is no sweep.
absl::StatusOr<std::vector<VariantArguments>> ExpandFlagSweeps(const Flags& flags,
                                                               const Arguments& arguments);

// "rule=renju, openings=a.epd".
std::string VariantLabel(const v1::Variant& variant);

}  // namespace leitai
