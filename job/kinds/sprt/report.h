#pragma once

#include <string>
#include <vector>

#include "job/report/json.h"
#include "job/report/report.h"
#include "job/report/wording.h"
#include "job/spec/setup.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

// "normalized Elo [0, 5], alpha 0.05, beta 0.05".
Wording HypothesesWording(const v1::Sprt& sprt);

// "LLR 1.20 (-2.94, 2.94)".
std::string LlrText(const v1::SprtReport& report);

// What the test has found, or is to find.
Wording SprtAnswer(const v1::Job& job);

// The log-likelihood ratio between its bounds.
Chart LlrChart(const v1::SprtReport& report);

// Of the new engine and the base.
std::vector<Wording> TestRoles();

void AddSprtJson(const v1::Sprt& sprt, const v1::SprtReport& report, Json& json);

// As JobKind's.
Extent SprtExtent(const v1::Job& job);
void AddSprtJobJson(const v1::Job& job, Json& json);
void AddSprtResults(const v1::Job& job, const JobSetup& setup, Report& report);

}  // namespace leitai
