#include "job/options/spec_fields.h"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <google/protobuf/reflection.h>

#include "base/text.h"
#include "base/time.h"
#include "fmt/ranges.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/spec/remark.h"
#include "job/spec/submission.h"
#include "leitai/v1/job.pb.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// The fields that lead from a spec to the flag's own. Aborts if there is no such field.
std::vector<const FieldDescriptor*> FieldPath(const Flag& flag) {
  std::vector<const FieldDescriptor*> path;
  for (const std::string_view name : Split(flag.field, '.')) {
    const auto* type = path.empty() ? v1::JobSpec::descriptor() : path.back()->message_type();
    path.push_back(type->FindFieldByName(std::string(name)));
    if (path.back() == nullptr) std::abort();
  }
  return path;
}

// A choice is held by an enumeration whose values follow the unspecified one, or else by a bool.
int FirstChoice(const FieldDescriptor& field) { return field.enum_type() != nullptr ? 1 : 0; }

int64_t IntegerOf(const Flag& flag, const FieldDescriptor& field, std::string_view text) {
  if (flag.type == Flag::Type::kSwitch) return *ParseSwitch(text) ? 1 : 0;
  if (flag.type == Flag::Type::kChoice) {
    return std::ranges::find(flag.choices, Lower(Trim(text))) - flag.choices.begin() +
           FirstChoice(field);
  }
  const int64_t number = *ParseInt(text, INT64_MIN, INT64_MAX);
  return flag.field_has_pairs ? (number + 1) / 2 : number;
}

void SetField(const Flag& flag, const std::string& text, v1::JobSpec& spec) {
  const std::vector<const FieldDescriptor*> path = FieldPath(flag);
  const FieldDescriptor* field = path.back();
  Message* owner = &spec;
  for (const FieldDescriptor* step : std::span(path).first(path.size() - 1))
    owner = owner->GetReflection()->MutableMessage(owner, step);
  const auto& fields = *owner->GetReflection();
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_STRING:
      if (!field->is_repeated()) return fields.SetString(owner, field, text);
      for (const std::string_view word : Words(text, ", "))
        fields.AddString(owner, field, std::string(word));
      return;
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return fields.MutableMessage(owner, field)->CopyFrom(ToWire(*ParseDuration(text)));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return fields.SetDouble(owner, field,
                              flag.type == Flag::Type::kPercent
                                  ? *PercentFlag(INFINITY, {}).parse(text)
                                  : *ToDouble(Trim(text)));
    case FieldDescriptor::CPPTYPE_BOOL:
      return fields.SetBool(owner, field, IntegerOf(flag, *field, text) != 0);
    case FieldDescriptor::CPPTYPE_ENUM:
      return fields.SetEnumValue(owner, field, IntegerOf(flag, *field, text));
    case FieldDescriptor::CPPTYPE_INT32:
      return fields.SetInt32(owner, field, IntegerOf(flag, *field, text));
    case FieldDescriptor::CPPTYPE_UINT32:
      return fields.SetUInt32(owner, field, IntegerOf(flag, *field, text));
    default:
      return fields.SetUInt64(owner, field, IntegerOf(flag, *field, text));
  }
}

struct StoredValue {
  std::string text;
  // The field is present, or is not zero.
  bool is_set = false;
};

std::string IntegerText(const Flag& flag, const FieldDescriptor& field, int64_t number) {
  if (flag.type == Flag::Type::kSwitch) return number != 0 ? "true" : "false";
  if (flag.type == Flag::Type::kChoice) {
    return flag
        .choices[std::clamp<int64_t>(number - FirstChoice(field), 0, std::ssize(flag.choices) - 1)];
  }
  return std::to_string(flag.field_has_pairs ? 2 * number : number);
}

std::string FieldText(const Flag& flag, const Message& owner, const FieldDescriptor* field) {
  const auto& fields = *owner.GetReflection();
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_STRING:
      if (!field->is_repeated()) return fields.GetString(owner, field);
      return fmt::format("{}",
                         fmt::join(fields.GetRepeatedFieldRef<std::string>(owner, field), ","));
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return ExactTime(FromWire(
          static_cast<const google::protobuf::Duration&>(fields.GetMessage(owner, field))));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return flag.type == Flag::Type::kPercent ? ExactPercent(fields.GetDouble(owner, field))
                                               : fmt::format("{}", fields.GetDouble(owner, field));
    case FieldDescriptor::CPPTYPE_BOOL:
      return IntegerText(flag, *field, fields.GetBool(owner, field) ? 1 : 0);
    case FieldDescriptor::CPPTYPE_ENUM:
      return IntegerText(flag, *field, fields.GetEnumValue(owner, field));
    case FieldDescriptor::CPPTYPE_INT32:
      return IntegerText(flag, *field, fields.GetInt32(owner, field));
    case FieldDescriptor::CPPTYPE_UINT32:
      return IntegerText(flag, *field, fields.GetUInt32(owner, field));
    default:
      return IntegerText(flag, *field, static_cast<int64_t>(fields.GetUInt64(owner, field)));
  }
}

StoredValue GetField(const Flag& flag, const v1::JobSpec& spec) {
  const std::vector<const FieldDescriptor*> path = FieldPath(flag);
  const FieldDescriptor* field = path.back();
  const Message* owner = &spec;
  for (const FieldDescriptor* step : std::span(path).first(path.size() - 1))
    owner = &owner->GetReflection()->GetMessage(*owner, step);
  const auto& fields = *owner->GetReflection();
  return {FieldText(flag, *owner, field), field->is_repeated() ? fields.FieldSize(*owner, field) > 0
                                                               : fields.HasField(*owner, field)};
}

// A score of 0 is a value like any other, so a flag also counts as given if one that needs it is
// set.
bool WasGiven(const Flag& flag, const Flags& flags, const v1::JobSpec& spec) {
  const auto is_set = [&](const Flag& some) {
    if (some.stored) return !some.stored(spec).empty();
    return !some.field.empty() && GetField(some, spec).is_set;
  };
  return is_set(flag) || std::ranges::any_of(flags, [&](const Flag& other) {
           return other.needs != nullptr && other.needs->name == flag.name && is_set(other);
         });
}

}  // namespace

void StoreFlags(const Flags& flags, const Arguments& arguments, Submission& submission) {
  for (const Flag& flag : flags) {
    if (flag.field.empty() || (flag.needs != nullptr && !arguments.Has(*flag.needs))) continue;
    if (!arguments.Has(flag) && !flag.usual.empty()) SetField(flag, flag.usual, submission.spec);
    for (const Given& given : arguments.All(flag)) SetField(flag, given.text, submission.spec);
    if (!flag.field_has_pairs || !arguments.Has(flag)) continue;
    if (const int64_t games = *ParseInt(arguments.Last(flag)->text, 0, INT64_MAX); games % 2 != 0) {
      submission.remarks.push_back(
          Warning("odd_games", "games are played in pairs, so {n} is rounded up to {even}",
                  {{"n", std::to_string(games)}, {"even", std::to_string(games + 1)}}));
    }
  }
}

Arguments StoredArguments(const Flags& flags, const v1::JobSpec& spec) {
  Arguments arguments;
  for (const Flag& flag : flags) {
    if (flag.stored) {
      for (std::string& text : flag.stored(spec)) arguments.Add(flag, {std::move(text)});
      continue;
    }
    if (flag.field.empty() || (flag.needs != nullptr && !WasGiven(*flag.needs, flags, spec)))
      continue;
    StoredValue value = GetField(flag, spec);
    if (flag.usual.empty() ? WasGiven(flag, flags, spec) : value.text != flag.usual)
      arguments.Add(flag, {std::move(value.text)});
  }
  return arguments;
}

}  // namespace leitai
