#include "base/text.h"
#include "fuzz.h"
#include "job/job_file.h"
#include "job/kinds/speed/kind.h"
#include "job/kinds/tune/parameter_text.h"
#include "job/versions/engine_names.h"
#include "job/versions/flag_sweep.h"
#include "job/versions/limit_flags.h"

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

const Target kParameter("parameter", [](std::string_view input) {
  const auto parameter = ParseParameter(input);
  if (!parameter.ok() || parameter->c_end() == 0 || parameter->r_end() == 0) return;
  const auto again = ParseParameter(ParameterText(*parameter));
  Require(again.ok() && again->min() == parameter->min() && again->c_end() == parameter->c_end(),
          "a parameter reads its own text");
});

const Target kFlagValue("flag_value", [](std::string_view input) {
  const std::string text(input);
  const std::vector<std::string> values = SweptValues(text);
  // Written out, a longer one may be past the limit for an engine's text.
  if (constexpr size_t kSurelyFits = 128;
      values.size() <= kMaxVariants && text.size() <= kSurelyFits)
    Require(SweptValues(SweepText(values)) == values, "a sweep reads its own text");
  for (const int depth : ParseDepths(input).value_or(std::set<int>()))
    Require(depth > 0, "a depth is above 0");
  ParseSize(input).IgnoreError();
  if (const auto limits = ParseOtherLimits(text, {{"nodes", "1000"}}); limits.ok()) {
    for (const std::string& written : OtherLimitsText(*limits)) {
      const auto again = ParseOtherLimits(written, {{"nodes", "1000"}});
      Require(again.ok() && LimitPairs(*again) == LimitPairs(*limits),
              "limits read their own text");
    }
  }
});

}  // namespace
}  // namespace leitai::fuzz
