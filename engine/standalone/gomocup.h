#pragma once

#include "engine/standalone/session.h"

namespace leitai::standalone {

// Plays Gomoku over the Gomocup protocol.
std::unique_ptr<Session> MakeGomocupSession(Configuration configuration, SessionOptions options);

}  // namespace leitai::standalone
