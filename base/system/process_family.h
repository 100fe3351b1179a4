// What the kernel tells of a process and of those that it started. A process that has gone has no
// descendants, and uses nothing.
#pragma once

#include <sched.h>
#include <sys/types.h>

#include <cstdint>
#include <vector>

#include "base/time.h"

namespace leitai {

// Parents come before their children.
std::vector<pid_t> DescendantsOf(pid_t process);

// The processor time that all of its threads have used.
Duration CpuTimeOf(pid_t process);

// The memory that it holds and that the kernel cannot take back, as it can the pages of files.
uint64_t ResidentBytesOf(pid_t process);

// Lets all of its threads run on these cores alone.
void MoveToCores(pid_t process, const cpu_set_t& cores);

}  // namespace leitai
