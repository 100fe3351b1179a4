// The words for how a job stands.
#pragma once

#include <string>

#include "leitai/v1/control.pb.h"

namespace leitai {

// "running", "finished" and so on, as JSON has them.
std::string StateName(v1::JobState state);

// For people: a finished test's verdict, or else the state. A job that could not go on is "broken",
// so that it is not taken for a test that failed.
std::string OutcomeWord(const v1::Job& job);

// Whether `job resume` could take the job further.
bool MayResume(const v1::Job& job);

}  // namespace leitai
