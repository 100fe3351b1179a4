#include "job/kinds/tune/terms.h"

#include <algorithm>
#include <cmath>
#include <set>

#include <absl/strings/str_replace.h>

#include "base/encoding.h"
#include "base/status.h"
#include "base/text.h"
#include "engine/game/settings.h"
#include "job/games/game_plan.h"
#include "job/spec/remark.h"
#include "job/spec/submission.h"
#include "job/spec/version.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

constexpr double kMaxValue = 1e12;

std::optional<double> TunableValue(const std::string& text) {
  if (const absl::StatusOr<bool> on = ParseSwitch(text); on.ok()) return *on ? 1 : 0;
  return ToDouble(text);
}

// The default that a program announces for an option, if that is a number or a switch.
std::optional<double> AnnouncedDefault(const v1::Engine& engine, const std::string& name) {
  for (const v1::Setting& option : engine.profile().options()) {
    if (OptionKey(option.name()) == OptionKey(name)) return TunableValue(option.value());
  }
  return std::nullopt;
}

absl::Status FillParameter(const v1::Engine& engine, uint64_t pairs, v1::TuneParameter& parameter,
                           std::vector<v1::Remark>& remarks) {
  for (const v1::Setting& setting : engine.settings()) {
    if (!EqualsIgnoreCase(setting.name(), parameter.name())) continue;
    parameter.set_name(setting.name());
    const std::optional<double> value = TunableValue(setting.value());
    if (!value)
      return BadInput("only a number or a switch can be tuned, and it is {}",
                      Quoted(setting.value()));
    if (!parameter.has_start()) parameter.set_start(*value);
  }
  if (!parameter.has_start()) {
    const std::optional<double> announced = AnnouncedDefault(engine, parameter.name());
    if (!announced) {
      remarks.push_back(Warning("guessed_start",
                                "{subject} starts in the middle of its range, since the program "
                                "announces no default; give it start=",
                                {{"subject", parameter.name()}}));
    }
    const double usual = announced.value_or((parameter.min() + parameter.max()) / 2);
    parameter.set_start(std::min(std::max(usual, parameter.min()), parameter.max()));
  }
  const double range = parameter.max() - parameter.min();
  if (parameter.c_end() == 0) parameter.set_c_end(std::max(range / 10, parameter.real() ? 0 : 0.5));
  // A short run must learn faster to get as far.
  if (parameter.r_end() == 0)
    parameter.set_r_end(std::clamp(30.0 / std::max<uint64_t>(pairs, 1), 0.002, 0.05));
  return absl::OkStatus();
}

absl::Status CheckParameter(const JobSetup& setup, const v1::TuneParameter& parameter) {
  const double min = parameter.min();
  const double max = parameter.max();
  if (parameter.name().empty() || Printable(parameter.name()) != parameter.name())
    return BadInput("that is no setting's name");
  if (!(-kMaxValue <= min && min < max && max <= kMaxValue))
    return BadInput("its range must rise, and lie within ±{:g}", kMaxValue);
  if (!parameter.real() && (min != std::floor(min) || max != std::floor(max)))
    return BadInput("its range must be of whole numbers");
  if (const EngineSetup& engine = setup.engines.front(); !engine.is_program()) {
    if (parameter.real()) return BadInput("a built-in engine takes only whole numbers");
    for (const double end : {min, max}) {
      RETURN_IF_ERROR(Settings::Resolve(engine.type->settings,
                                        {{Lower(parameter.name()), fmt::format("{:.0f}", end)}},
                                        engine.type->name)
                          .status());
    }
  }
  if (!(min <= parameter.start() && parameter.start() <= max))
    return BadInput("it starts at {:g}, which is outside {:g}..{:g}", parameter.start(), min, max);
  if (!(parameter.c_end() > 0 && parameter.c_end() <= max - min && parameter.r_end() > 0 &&
        parameter.r_end() <= 1))
    return BadInput("c must be above 0 and within its range, and r above 0 and at most 1");
  return absl::OkStatus();
}

}  // namespace

absl::Status CompleteTune(const JobSetup& setup, Submission& submission) {
  v1::JobSpec& spec = submission.spec;
  if (setup.engines.size() != 1) return BadInput("tuning takes one engine");
  v1::Tune& tune = *spec.mutable_tune();
  for (v1::TuneParameter& parameter : *tune.mutable_parameters())
    RETURN_IF_ERROR(
        At("the parameter " + Quoted(parameter.name()),
           FillParameter(spec.engines(0), tune.pairs(), parameter, submission.remarks)));
  // The parameters barely move in a fiftieth of the run.
  if (tune.lag() == 0) tune.set_lag(std::clamp<uint64_t>(tune.pairs() / 50, 8, kMaxLag));
  *spec.add_engines() = v1::Engine(spec.engines(0));
  spec.mutable_engines(0)->mutable_name()->push_back('+');
  spec.mutable_engines(1)->mutable_name()->push_back('-');
  return absl::OkStatus();
}

absl::Status CheckTune(const JobSetup& setup) {
  const v1::Tune& tune = setup.spec.tune();
  if (setup.engines.size() != 2) return BadInput("tuning takes one engine");
  if (tune.parameters().empty() || tune.parameters_size() > kMaxParameters)
    return BadInput("tuning takes from 1 to {} parameters, each as --param NAME=MIN..MAX",
                    kMaxParameters);
  if (tune.pairs() < 1 || tune.pairs() > kMaxPairs || tune.lag() < 1 || tune.lag() > kMaxLag)
    return BadInput("tuning takes from 1 to {} pairs, and a lag from 1 to {}", kMaxPairs, kMaxLag);
  // The coordinator keeps every parameter for each pair of the lag.
  if (uint64_t{tune.lag()} * tune.parameters_size() > 10'000'000)
    return BadInput("the lag times the parameters is limited to ten million; lower --lag");
  std::set<std::string> names;
  for (const v1::TuneParameter& parameter : tune.parameters()) {
    const std::string place = "the parameter " + Quoted(parameter.name());
    if (!names.insert(Lower(parameter.name())).second) return BadInput("{} is given twice", place);
    RETURN_IF_ERROR(At(place, CheckParameter(setup, parameter)));
  }
  return absl::OkStatus();
}

v1::JobSpec WithOneEngine(const v1::JobSpec& spec) {
  v1::JobSpec sent = spec;
  sent.mutable_engines()->RemoveLast();
  sent.mutable_engines(0)->mutable_name()->pop_back();
  return sent;
}

}  // namespace leitai
