#pragma once

#include <map>
#include <string_view>

namespace leitai {

// The files under web/, by their paths there, and Chart.js as "chart.min.js". The build puts them
// into the program.
const std::map<std::string_view, std::string_view>& WebFiles();

}  // namespace leitai
