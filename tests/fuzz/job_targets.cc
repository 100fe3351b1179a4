#include "cli/job/engine_names.h"
#include "cli/job/job_file.h"
#include "fuzz.h"

namespace leitai::fuzz {
namespace {

const Target kEngineText("engine_text", [](std::string_view input) {
  std::vector<EngineText> engines;
  for (const std::string& text : ExpandSweeps(input).value_or(std::vector<std::string>{})) {
    const auto engine = ParseEngineText(text);
    if (!engine.ok()) continue;
    const auto again = ParseEngineText(engine->ToString());
    Require(again.ok() && again->source == engine->source && again->pairs == engine->pairs,
            "an engine reads its own text");
    engines.push_back(*engine);
  }
  Require(NameEngines(engines).size() == engines.size(), "every engine has a name");
});

const Target kJobFile("job_file", [](std::string_view input) {
  ParseJobFile(input, "job.toml").IgnoreError();
});

}  // namespace
}  // namespace leitai::fuzz
