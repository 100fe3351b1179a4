#pragma once

#include <span>

#include "job/report/json.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

// A job, for programs. docs/json.md lists every key, and none may change its meaning.
Json JobJson(const v1::Job& job);

// Adds `warnings`, `notes` and `remarks` to an object.
void AddRemarksJson(std::span<const v1::Remark> remarks, Json& json);

}  // namespace leitai
