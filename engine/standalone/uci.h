#pragma once

#include "engine/standalone/session.h"

namespace leitai::standalone {

// Plays Xiangqi over UCI, or over UCCI after the command `ucci`. Ranks are 0-9 in both.
std::unique_ptr<Session> MakeUciSession(Configuration configuration, SessionOptions options);

}  // namespace leitai::standalone
