// What a job may hold that is not for everyone who can read it.
#pragma once

#include "leitai/v1/job.pb.h"

namespace leitai {

// Leaves programs' variables with their names alone, and marks them so.
void HideEnvironment(v1::JobSpec& spec);

// Takes the passwords out of the URLs that say where engines came from, and out of the engines'
// names. Returns whether there were any.
bool ForgetPasswords(v1::JobSpec& spec);

}  // namespace leitai
