#include "job/kinds/tune/report.h"

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "job/kinds/kind.h"
#include "job/kinds/reproduce.h"
#include "job/kinds/sprt/kind.h"
#include "job/kinds/tune/terms.h"
#include "job/report/json.h"
#include "job/report/report.h"
#include "job/report/wording.h"
#include "job/spec/job_reader.h"
#include "job/spec/setup.h"
#include "job/versions/settings_file.h"
#include "job/versions/stored_engine.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

struct TuningResult {
  // As a command takes it.
  std::string engine;
  // An SPRT of it against the engine that the job was given.
  std::string confirming_command;
  // Those that it was given, and those that were tuned.
  std::vector<v1::Setting> settings;
};

absl::StatusOr<TuningResult> ResultOfTuning(const v1::Job& job) {
  google::protobuf::RepeatedPtrField<v1::Setting> found;
  for (const v1::TunedParameter& parameter : job.tune().parameters()) {
    v1::Setting& setting = *found.Add();
    setting.set_name(parameter.name());
    setting.set_value(parameter.setting());
  }
  v1::JobSpec test = WithOneEngine(job.spec());
  v1::Engine base = test.engines(0);
  base.set_name("base");
  // These are for use from now on, with the program as it then is.
  base.clear_version();
  *test.mutable_engines(0) = WithSettings(base, found);
  test.mutable_engines(0)->set_name("tuned");
  *test.add_engines() = base;
  *test.mutable_sprt() = DefaultSprt();
  test.clear_seed();
  ASSIGN_OR_RETURN(const JobSetup setup, ReadSpec(test));
  // The book's openings were used for tuning.
  if (test.openings().has_book())
    test.mutable_openings()->mutable_generated()->set_plies(
        setup.game->type().default_opening_plies);
  ASSIGN_OR_RETURN(std::string command, CommandOf(test));

  const std::vector<v1::Setting> before = OwnSettings(setup.engines.back());
  base.mutable_settings()->Assign(before.begin(), before.end());
  base = WithSettings(base, found);
  return TuningResult{TextOf(setup.engines.front()).ToString(),
                      std::move(command),
                      {base.settings().begin(), base.settings().end()}};
}

Chart PathChart(const v1::TuneReport& results, const v1::TunedParameter& tuned, double start) {
  Chart chart{.title = Say("The path of {name}", {{"name", tuned.name()}}),
              .series = {{tuned.name()}},
              .x = {.title = Say("Pairs"), .format = "count", .reach = {0}},
              .y = {.title = tuned.name()},
              .levels = {{start, Say("Start")}},
              .is_joined = true,
              .height = 200};
  for (int i = 0; i < tuned.path_size(); ++i)
    chart.series[0].points.push_back({static_cast<double>(results.path_pairs(i)), tuned.path(i)});
  return chart;
}

}  // namespace

void AddTuneJson(const v1::Job& job, Json& json) {
  if (!job.has_tune()) return;
  const TuningResult result = ResultOfTuning(job).value_or(TuningResult());
  json.update({{"lag", job.spec().tune().lag()},
               {"tuned_engine", result.engine},
               {"sprt_command", result.confirming_command},
               {"path_pairs", job.tune().path_pairs()}});
  for (int i = 0; i < job.tune().parameters_size(); ++i) {
    Json parameter = MessageJson(job.spec().tune().parameters(i));
    parameter.update(MessageJson(job.tune().parameters(i)));
    json["parameters"].push_back(std::move(parameter));
  }
}

void AddTuneResults(const v1::Job& job, const JobSetup& /*setup*/, Report& report) {
  constexpr int kMaxInAnswer = 4;
  Table table{{{Say("Parameter")},
               Numbers(Say("Range")),
               Numbers(Say("Start")),
               Numbers(Say("Midway")),
               Numbers(Say("Now"))}};
  Section section{Say("Parameters")};
  std::vector<Wording> settings;
  for (int i = 0; i < job.tune().parameters_size(); ++i) {
    const v1::TuneParameter& given = job.spec().tune().parameters(i);
    const v1::TunedParameter& tuned = job.tune().parameters(i);
    table.rows.push_back({tuned.name(), fmt::format("{:g}..{:g}", given.min(), given.max()),
                          fmt::format("{:g}", given.start()),
                          fmt::format("{:.5g}", tuned.path(tuned.path_size() / 2)),
                          Styled("strong", fmt::format("{:.5g}", tuned.value()))});
    section.charts.push_back(PathChart(job.tune(), tuned, given.start()));
    settings.emplace_back(tuned.name() + "=" + tuned.setting());
  }
  report.answer = Say(
      "{games} lead to {settings}",
      {{"games", Amount(job.games(), "game")},
       {"settings", settings.size() > kMaxInAnswer ? Say("the settings below") : List(settings)}});
  section.blocks = {table};
  report.sections.push_back(std::move(section));

  const TuningResult result = ResultOfTuning(job).value_or(TuningResult());
  report.sections.push_back(
      {Say("What next"),
       {Say("The tuned engine:"), Verbatim{ShellWord(result.engine)},
        Say("Tuning does not show that it is stronger. This does, on fresh openings:"),
        Verbatim{result.confirming_command}}});
}

absl::StatusOr<ResultFile> TunedSettingsFile(const v1::Job& job, JobReader& /*jobs*/,
                                             const std::optional<std::filesystem::path>& /*path*/) {
  ASSIGN_OR_RETURN(const TuningResult result, ResultOfTuning(job));
  return ResultFile{SettingsFileText(
      fmt::format("Tuned by SPSA in {}.", Count(job.games(), "game")), result.settings)};
}

}  // namespace leitai
