// A sweep of two settings, as tables with one across and the other down.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "job/report/report.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

// A setting or limit in which a job's engines differ.
struct SweptKey {
  std::string name;
  // By engine; empty where it is not set.
  std::vector<std::string> values;
};

// None unless the engines are the same in all else.
std::vector<SweptKey> SweptKeys(const v1::JobSpec& spec);

// Adds nothing unless the engines differ in just two keys. `rating` says what their `elo` is.
void AddSettingGrid(const v1::JobSpec& spec, std::span<const v1::Standing> standings,
                    const Wording& rating, Report& report);

}  // namespace leitai
