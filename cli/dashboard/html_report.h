#pragma once

#include <string>

#include "cli/output/document.h"
#include "leitai/v1/control.pb.h"

namespace leitai {

// A page that needs no other file and no network. The dashboard's own code draws the job's tables
// and charts in it; where scripts are off, it shows `plain`.
std::string HtmlReport(const v1::Job& job, const Document& plain);

}  // namespace leitai
