#pragma once

#include <map>
#include <string_view>

namespace leitai {

// The dashboard's files by their names, with its scripts as the bundles "app.js" and "report.js",
// and Chart.js as "chart.min.js". The build puts them into the program.
const std::map<std::string_view, std::string_view>& PageFiles();

}  // namespace leitai
