// A job's warnings and notes. Each has a code and a subject, so that they can be grouped and
// translated: the dashboard has each pattern in Chinese too.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "leitai/v1/control.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

using RemarkValues = std::map<std::string, std::string>;

// `pattern` has a {name} for each value. The value "subject" says what the remark is about, and
// "text" holds words that tell it from others with the same pattern.
v1::Remark Warning(std::string_view code, std::string_view pattern, RemarkValues values = {});
v1::Remark Note(std::string_view code, std::string_view pattern, RemarkValues values = {});

// A warning that came as text alone.
v1::Remark UncodedWarning(std::string text);

// Puts `value_of(name)` in the place of each {name}, or leaves the name where that gives nothing.
std::string FillPattern(
    std::string_view pattern,
    const std::function<std::optional<std::string>(const std::string&)>& value_of);

std::string RemarkText(const v1::Remark& remark);

// Equal for remarks that say the same of their subjects, whatever their figures.
std::string RemarkTopic(const v1::Remark& remark);

// Adds it to the job's remarks, and its text to the warnings or the notes.
void AddRemark(v1::Remark remark, v1::Job& job);

}  // namespace leitai
