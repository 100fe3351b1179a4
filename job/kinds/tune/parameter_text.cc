#include "job/kinds/tune/parameter_text.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "leitai/v1/job.pb.h"

namespace leitai {
namespace {

absl::StatusOr<double> ParseNumber(std::string_view text) {
  if (const std::optional<double> number = ToDouble(Trim(text))) return *number;
  return BadInput("{} is not a number", Quoted(text));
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

std::string ParameterText(const v1::TuneParameter& parameter) {
  const auto end = [&](double value) {
    const std::string text = fmt::format("{}", value);
    return parameter.real() && ToInt(text) ? text + ".0" : text;
  };
  return fmt::format("{}={}..{},start={},c_end={},r_end={}", parameter.name(), end(parameter.min()),
                     end(parameter.max()), parameter.start(), parameter.c_end(), parameter.r_end());
}

}  // namespace leitai
