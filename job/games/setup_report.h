// What a job played and with which versions, as parts of its report.
#pragma once

#include <string>
#include <vector>

#include "job/report/report.h"
#include "job/report/wording.h"
#include "job/spec/setup.h"
#include "job/versions/engine_text.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// "depth 4, clock 10+0.1".
Wording LimitsWording(const std::vector<EnginePair>& limits);

// The game, its rules, the limits that all engines share, the openings and the seed.
Fact ConditionsFact(const JobSetup& job, bool with_limits);

// An engine's name, with its commit if it has one.
Wording NameWithCommit(const v1::JobSpec& spec, const std::string& name);

// A table of the engines' versions, own limits and sources, and then each program's files. `roles`
// has a word for each engine, or is empty.
Section EnginesSection(const JobSetup& job, const std::vector<Wording>& roles);

}  // namespace leitai
