// Between flags and the fields of a job's spec that their declarations name.
#pragma once

#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/spec/submission.h"
#include "leitai/v1/job.pb.h"

namespace leitai {

// Sets each flag's field, to what was given or else to the flag's default.
void StoreFlags(const Flags& flags, const Arguments& arguments, Submission& submission);

// The arguments that give the spec again. Those that are their flags' defaults are left out.
Arguments StoredArguments(const Flags& flags, const v1::JobSpec& spec);

}  // namespace leitai
