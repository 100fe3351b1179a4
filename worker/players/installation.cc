#include "worker/players/installation.h"

#include <algorithm>

#include "proto/wire/pins.h"

namespace leitai {

bool OriginalsAreIntact(const v1::Program& program) {
  return std::ranges::all_of(PinnedFiles(program),
                             [](const v1::PinnedFile* file) { return CheckFile(*file).ok(); });
}

}  // namespace leitai
