// Facts about the machine that this process runs on.
#pragma once

#include <optional>
#include <string>

namespace leitai {

// The cores that this process may run on; at least 1.
int UsableCores();

// Confines this thread, and the processes that it then starts, to the `index`th usable core; or
// with no index, frees it again.
void PinThread(std::optional<int> index);

std::string CpuModel();
std::string HostName();

}  // namespace leitai
