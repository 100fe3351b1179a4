#pragma once

#include "job/report/json.h"

namespace leitai {

// The kinds of job that the page can start, each with its flags and with a sample for each game.
Json JobKindsJson();

}  // namespace leitai
