#include "cli/commands/lone_engine.h"

#include "cli/commands/commands.h"

namespace leitai {

LoneEngineHost::LoneEngineHost(const Arguments& arguments)
    : programs_(UserFolder("XDG_CACHE_HOME", ".cache"), kUsualCacheBytes,
                [this](const std::string& sha256, const ChunkSink& sink,
                       const std::atomic<bool>* /*stop*/) {
                  return ReadChunks(parcels_.PathOf(sha256), sink);
                }),
      surroundings_{.log_folder = arguments.Path(kLogEnginesFlag.name).value_or(""),
                    .installer = &programs_} {}

}  // namespace leitai
