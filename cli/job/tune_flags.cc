#include "cli/job/tune_flags.h"

#include "base/text.h"
#include "cli/job/engine_spec.h"
#include "coordinator/jobs/tune_terms.h"

namespace leitai {
namespace {

absl::StatusOr<double> ParseNumber(std::string_view text) {
  if (const std::optional<double> number = ToDouble(Trim(text))) return *number;
  return BadInput("{} is not a number", Quoted(text));
}

bool HasSetting(const v1::Engine& engine, const std::string& name) {
  return std::ranges::any_of(engine.settings(), [&](const v1::Setting& setting) {
    return EqualsIgnoreCase(setting.name(), name);
  });
}

absl::Status ReadTune(const Game& game, const Arguments& arguments, Submission& submission) {
  v1::Tune& tune = *submission.spec.mutable_tune();
  ASSIGN_OR_RETURN(const uint64_t pairs,
                   ReadPairs(arguments, "games", 20'000, submission.warnings));
  ASSIGN_OR_RETURN(const auto lag, arguments.Int("lag", 1, kLongestLag));
  tune.set_pairs(pairs);
  tune.set_lag(lag.value_or(0));
  for (const Given& given : arguments.All("param")) {
    v1::TuneParameter& parameter = *tune.add_parameters();
    ASSIGN_OR_RETURN(parameter, At(given.place, ParseParameter(given.text)));
  }
  return ReadMatchFlags(game, arguments, submission);
}

}  // namespace

absl::StatusOr<v1::TuneParameter> ParseParameter(std::string_view text) {
  const std::vector<std::string_view> pieces = Split(text, ',');
  const size_t equals = pieces.front().find('=');
  const std::string_view range = pieces.front().substr(equals + 1);
  const size_t dots = range.find("..");
  if (equals == std::string_view::npos || dots == std::string_view::npos)
    return BadInput("{} is not NAME=MIN..MAX", Quoted(text));
  const std::string_view min = Trim(range.substr(0, dots));
  const std::string_view max = Trim(range.substr(dots + 2));
  v1::TuneParameter parameter;
  parameter.set_name(std::string(Trim(text.substr(0, equals))));
  parameter.set_real(!ToInt(min) || !ToInt(max));
  ASSIGN_OR_RETURN(const double low, ParseNumber(min));
  ASSIGN_OR_RETURN(const double high, ParseNumber(max));
  parameter.set_min(low);
  parameter.set_max(high);
  for (size_t i = 1; i < pieces.size(); ++i) {
    const size_t sign = pieces[i].find('=');
    const std::string key = Lower(Trim(pieces[i].substr(0, sign)));
    if (sign == std::string_view::npos || (key != "start" && key != "c_end" && key != "r_end"))
      return BadInput("{} is not start=X, c_end=X or r_end=X", Quoted(pieces[i]));
    ASSIGN_OR_RETURN(const double value, At(key, ParseNumber(pieces[i].substr(sign + 1))));
    if (key != "start" && value <= 0) return BadInput("{} must be above 0", key);
    if (key == "start") parameter.set_start(value);
    if (key == "c_end") parameter.set_c_end(value);
    if (key == "r_end") parameter.set_r_end(value);
  }
  return parameter;
}

void WarnOfGuessedStarts(const v1::JobSpec& spec, std::vector<std::string>& warnings) {
  for (const v1::TuneParameter& parameter : spec.tune().parameters()) {
    const v1::Engine& engine = spec.engines(0);
    if (parameter.has_start() || HasSetting(engine, parameter.name()) ||
        AnnouncedDefault(engine, parameter.name()))
      continue;
    warnings.push_back(
        fmt::format("{} starts in the middle of its range, since the program announces no default; "
                    "give it start=",
                    parameter.name()));
  }
}

std::string ParameterText(const v1::TuneParameter& parameter) {
  const auto end = [&](double value) {
    const std::string text = fmt::format("{}", value);
    return parameter.real() && ToInt(text) ? text + ".0" : text;
  };
  return fmt::format("{}={}..{},start={},c_end={},r_end={}", parameter.name(), end(parameter.min()),
                     end(parameter.max()), parameter.start(), parameter.c_end(), parameter.r_end());
}

JobKind TuneKind() {
  return {
      .command = {.name = "tune",
                  .summary = "Tune an engine's settings by SPSA",
                  .example = "leitai tune classic --depth 2 --param chariot_value=300..1500",
                  .operands = kEngineOperands,
                  .flags =
                      Flags{{"param", "NAME=MIN..MAX",
                             "a setting to tune; may add ,start=X ,c_end=STEP ,r_end=RATE", true},
                            {"games", "N", "games in all (20000)"},
                            {"lag", "N", "pairs that may be in play at once (a fiftieth of all)"}} +
                      MatchFlags()},
      .read = ReadTune};
}

}  // namespace leitai
