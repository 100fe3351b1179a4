// Commits and their figures, as the reports on a range of them have them.
#pragma once

#include <span>
#include <string>

#include "job/report/report.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// Its tag, or else the start of its hash.
std::string ShortCommit(const std::string& hash, const std::string& tag = "");

// The same with its subject, for a commit of the spec's range.
std::string CommitText(const v1::JobSpec& spec, const std::string& hash);

// "-30.5 ±8.1" and "1.250 ±0.012"; and either with its unit.
std::string EloWithError(double elo, double error);
std::string RatioWithError(double ratio, double error);
Wording SizeWording(bool is_speed, double size, double error);

Fact RangeFact(const v1::JobSpec& spec);
Fact DepthFact(uint32_t depth);
// In place of the conditions of games, where none are played.
Fact TimingSetupFact(JobSetup setup);

v1::Remark SkippedCommitWarning(const v1::Commit& commit, const v1::Job& failure);

// As Workflow::PassOnRemarks, for a range. Its jobs are many, so they keep their notes, and each
// sort of warning is given for the first that has it.
void PassOnRangeWarnings(std::span<const v1::Job* const> jobs, v1::Job& workflow);

}  // namespace leitai
