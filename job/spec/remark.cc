#include "job/spec/remark.h"

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "leitai/v1/control.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

v1::Remark Note(std::string_view code, std::string_view pattern, RemarkValues values) {
  v1::Remark remark;
  remark.set_code(std::string(code));
  remark.set_pattern(std::string(pattern));
  if (const auto subject = values.extract("subject")) remark.set_subject(subject.mapped());
  remark.mutable_values()->insert(values.begin(), values.end());
  return remark;
}

v1::Remark Warning(std::string_view code, std::string_view pattern, RemarkValues values) {
  v1::Remark remark = Note(code, pattern, std::move(values));
  remark.set_is_warning(true);
  return remark;
}

v1::Remark UncodedWarning(std::string text) {
  return Warning("other", "{text}", {{"text", std::move(text)}});
}

std::string FillPattern(
    std::string_view pattern,
    const std::function<std::optional<std::string>(const std::string&)>& value_of) {
  std::string text;
  while (true) {
    const size_t open = pattern.find('{');
    const size_t close = pattern.find('}', open);
    if (close == std::string_view::npos) return text.append(pattern);
    const std::string name(pattern.substr(open + 1, close - open - 1));
    text.append(pattern.substr(0, open)).append(value_of(name).value_or("{" + name + "}"));
    pattern.remove_prefix(close + 1);
  }
}

std::string RemarkText(const v1::Remark& remark) {
  return FillPattern(remark.pattern(), [&](const std::string& name) -> std::optional<std::string> {
    if (name == "subject") return remark.subject();
    if (remark.values().contains(name)) return remark.values().at(name);
    return std::nullopt;
  });
}

std::string RemarkTopic(const v1::Remark& remark) {
  std::string topic =
      fmt::format("{} {}\n{}", remark.is_warning(), remark.code(), remark.pattern());
  for (const char* name : {"text", "job"})
    topic += "\n" + (remark.values().contains(name) ? remark.values().at(name) : "");
  return topic;
}

void AddRemark(v1::Remark remark, v1::Job& job) {
  *(remark.is_warning() ? job.add_warnings() : job.add_notes()) = RemarkText(remark);
  *job.add_remarks() = std::move(remark);
}

}  // namespace leitai
