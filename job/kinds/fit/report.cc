#include "job/kinds/fit/report.h"

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "engine/game/settings.h"
#include "engine/network/setting.h"
#include "job/kinds/kind.h"
#include "job/report/json.h"
#include "job/report/report.h"
#include "job/report/wording.h"
#include "job/spec/job_reader.h"
#include "job/spec/setup.h"
#include "job/versions/engine_text.h"
#include "job/versions/settings_file.h"
#include "job/versions/stored_engine.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

Wording LossWording(const v1::FitLoss& loss) {
  return Say("loss {before} before and {after} after, on {positions} of {games}",
             {{"before", fmt::format("{:.5f}", loss.loss_before())},
              {"after", fmt::format("{:.5f}", loss.loss_after())},
              {"positions", Amount(loss.positions(), "position")},
              {"games", Amount(loss.games(), "game")}});
}

std::string FittedSettings(const v1::Job& job, const JobSetup& setup) {
  const EngineSetup& engine = setup.engines.front();
  // All that differ from the defaults, so that the file alone gives the fitted engine.
  SettingTexts start = engine.settings->Texts();
  std::vector<v1::Setting> settings;
  for (const SettingSpec& spec : engine.type->settings) {
    const bool changed = job.fit().weights().contains(spec.name);
    if (!changed && start[spec.name] == spec.Text(spec.initial)) continue;
    settings.emplace_back().set_name(spec.name);
    settings.back().set_value(changed ? spec.Text(job.fit().weights().at(spec.name))
                                      : start[spec.name]);
  }
  return SettingsFileText(
      fmt::format("{} for {}, fitted to {}.", engine.type->name, setup.game->Title(),
                  Count(job.fit().training().games(), "game")),
      settings);
}

}  // namespace

void AddFitJson(const v1::Job& job, Json& json) {
  if (job.has_fit()) json.update(MessageJson(job.fit()));
}

void AddFitResults(const v1::Job& job, const JobSetup& setup, Report& report) {
  constexpr size_t kMaxListed = 40;
  const v1::FitReport& fit = job.fit();
  const bool has_network = !fit.network_sha256().empty();
  if (fit.weights().empty() && !has_network) return;
  const EngineSetup& engine = setup.engines.front();
  report.answer =
      has_network
          ? Say("the fit made a new network for {a}", {{"a", engine.spec.name()}})
          : Say("the fit changes {weights} of {a}",
                {{"weights", Amount(fit.weights().size(), "weight")}, {"a", engine.spec.name()}});
  if (fit.has_held_out()) report.facts.push_back({Say("Held out"), LossWording(fit.held_out())});
  report.facts.push_back({Say("Fitted to"), LossWording(fit.training())});
  if (!has_network && fit.weights().size() <= kMaxListed) {
    Table table{{{Say("Weight")}, Numbers(Say("Before")), Numbers(Say("After"))}};
    for (const auto& [name, value] :
         std::map<std::string, int>(fit.weights().begin(), fit.weights().end()))
      table.rows.push_back(
          {name, std::to_string(engine.settings->Get(name)), std::to_string(value)});
    report.sections.push_back({Say("Weights"), {table}});
  }
  report.sections.push_back(
      {Say("What next"),
       {Say("`leitai job report {id} --output FILE` writes the weights. A lower loss does not "
            "show that they are stronger; `leitai sprt` does.",
            {{"id", std::to_string(job.id())}})}});
}

absl::StatusOr<ResultFile> FittedFile(const v1::Job& job, JobReader& /*jobs*/,
                                      const std::optional<std::filesystem::path>& path) {
  if (job.state() != v1::JOB_STATE_FINISHED)
    return BadInput("job {} has not fitted anything", job.id());
  ASSIGN_OR_RETURN(const JobSetup setup, ReadSpec(job.spec()));
  const EngineSetup& engine = setup.engines.front();
  const std::string& trained = job.fit().network_sha256();
  ResultFile file =
      trained.empty() ? ResultFile{FittedSettings(job, setup)} : ResultFile{.sha256 = trained};
  if (!path) return file;
  EngineText text{engine.type->name, {{std::string(kSettingsKey), path->string()}}};
  if (!trained.empty()) {
    text.pairs = {{std::string(network::kSetting), path->string()}};
    for (const v1::Setting& setting : OwnSettings(engine)) {
      if (setting.name() != network::kSetting)
        text.pairs.push_back({setting.name(), setting.value()});
    }
  }
  const std::string fitted = text.ToString();
  file.keys["engine"] = fitted;
  file.note = Say("The fitted engine is {engine}", {{"engine", ShellWord(fitted)}});
  return file;
}

}  // namespace leitai
