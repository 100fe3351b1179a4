// Facts about the machine that this process runs on.
#pragma once

#include <string>

namespace leitai {

// The cores that this process may run on; at least 1.
int UsableCores();

std::string CpuModel();
std::string HostName();

}  // namespace leitai
