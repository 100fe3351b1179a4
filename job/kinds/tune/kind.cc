#include "job/kinds/tune/kind.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/status.h"
#include "engine/game/game.h"
#include "engine/game/settings.h"
#include "job/games/match_flags.h"
#include "job/kinds/kind.h"
#include "job/kinds/tune/parameter_text.h"
#include "job/kinds/tune/plan.h"
#include "job/kinds/tune/report.h"
#include "job/kinds/tune/terms.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/spec/submission.h"
#include "leitai/v1/fleet.pb.h"
#include "leitai/v1/job.pb.h"

namespace leitai {
namespace {

const TypedFlag<v1::TuneParameter> kParamFlag(
    {.name = "param",
     .help = "a setting to tune, which may add ,start=X ,c_end=STEP and ,r_end=RATE",
     .placeholder = "NAME=MIN..MAX",
     .repeatable = true,
     .stored =
         [](const v1::JobSpec& spec) {
           std::vector<std::string> texts(spec.tune().parameters_size());
           std::ranges::transform(spec.tune().parameters(), texts.begin(), ParameterText);
           return texts;
         }},
    ParseParameter);

absl::Status ReadTune(const JobRequest& request, Submission& submission) {
  for (const Given& given : request.arguments.All(kParamFlag)) {
    ASSIGN_OR_RETURN(*submission.spec.mutable_tune()->add_parameters(), ParseParameter(given.text));
  }
  return ReadMatch(request.arguments, request.sources, submission);
}

std::string SampleTuning(const GameType& game) {
  const std::vector<SettingSpec>& settings =
      game.FindEngine(game.reference_engine).value()->settings;
  const auto weight = std::ranges::find_if(
      settings, [](const SettingSpec& one) { return !one.term.empty() && one.initial > 10; });
  const std::string range =
      weight == settings.end()
          ? ""
          : fmt::format("\"{}={}..{}\"", weight->name, std::max(weight->initial / 2, weight->min),
                        std::min(2 * weight->initial, weight->max));
  return fmt::format("depth = 2\ngames = 2000\nparam = [{}]\nengines = [\"{}\"]\n", range,
                     game.reference_engine);
}

// The two copies of the engine try the two ends of each range.
v1::Workload TuneWorkload(const v1::JobSpec& spec) {
  v1::Workload workload;
  for (const auto end : {&v1::TuneParameter::max, &v1::TuneParameter::min}) {
    v1::SettingList& trial = *workload.add_trials();
    for (const v1::TuneParameter& parameter : spec.tune().parameters()) {
      v1::Setting& setting = *trial.add_settings();
      setting.set_name(parameter.name());
      setting.set_value(fmt::format("{}", (parameter.*end)()));
    }
  }
  return workload;
}

}  // namespace

JobKind TuneKind() {
  return {
      .name = "tune",
      .command = {"tune"},
      .purpose = kToTrain,
      .summary = "Tune an engine's settings by SPSA",
      .example = "leitai tune classic --depth 2 --param chariot_value=300..1500",
      .flags = Flags{kParamFlag,
                     PairsFlag({.name = "games",
                                .help = "games in all",
                                .usual = "20000",
                                .field = "tune.pairs"}),
                     IntegerFlag(1, kMaxLag,
                                 {.name = "lag",
                                  .help = "pairs that may be in play at once",
                                  .otherwise = "a fiftieth of all",
                                  .field = "tune.lag"})} +
               MatchFlags(),
      .report_flags = {kResultFlag},
      .read = ReadTune,
      .sample = SampleTuning,
      .as_written = WithOneEngine,
      .complete = CompleteTune,
      .workload = TuneWorkload,
      .make = MakeTune,
      .add_json = AddTuneJson,
      .add_results = AddTuneResults,
      .result = ResultFormat{.name = "settings", .extension = ".toml", .make = TunedSettingsFile}};
}

}  // namespace leitai
