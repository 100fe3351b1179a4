#include "job/report/json.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// `index` is for a repeated field.
Json ValueJson(const Message& owner, const FieldDescriptor* field, int index = 0) {
  using Fields = google::protobuf::Reflection;
  const Fields& fields = *owner.GetReflection();
  const auto read = [&](auto one, auto of_many) {
    return field->is_repeated() ? (fields.*of_many)(owner, field, index)
                                : (fields.*one)(owner, field);
  };
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return read(&Fields::GetBool, &Fields::GetRepeatedBool);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return read(&Fields::GetDouble, &Fields::GetRepeatedDouble);
    case FieldDescriptor::CPPTYPE_INT32:
      return read(&Fields::GetInt32, &Fields::GetRepeatedInt32);
    case FieldDescriptor::CPPTYPE_INT64:
      return read(&Fields::GetInt64, &Fields::GetRepeatedInt64);
    case FieldDescriptor::CPPTYPE_UINT32:
      return read(&Fields::GetUInt32, &Fields::GetRepeatedUInt32);
    case FieldDescriptor::CPPTYPE_STRING:
      return OrNull(std::string_view(read(&Fields::GetString, &Fields::GetRepeatedString)));
    case FieldDescriptor::CPPTYPE_ENUM: {
      const std::string_view unspecified = field->enum_type()->value(0)->name();
      return OrNull(
          std::string_view(EnumWord(read(&Fields::GetEnum, &Fields::GetRepeatedEnum)->name(),
                                    unspecified.substr(0, unspecified.rfind('_') + 1))));
    }
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return MessageJson(field->is_repeated() ? fields.GetRepeatedMessage(owner, field, index)
                                              : fields.GetMessage(owner, field));
    default:
      return read(&Fields::GetUInt64, &Fields::GetRepeatedUInt64);
  }
}

Json FieldJson(const Message& owner, const FieldDescriptor* field) {
  const google::protobuf::Reflection& fields = *owner.GetReflection();
  if (!field->is_repeated())
    return field->has_presence() && !fields.HasField(owner, field) ? Json()
                                                                   : ValueJson(owner, field);
  Json list = Json::array();
  for (int i = 0; i < fields.FieldSize(owner, field); ++i)
    list.push_back(ValueJson(owner, field, i));
  if (!field->is_map()) return list;
  std::map<std::string, Json> sorted;
  for (const Json& entry : list)
    sorted[entry["key"].is_null() ? "" : entry["key"]] = entry["value"];
  return sorted;
}

}  // namespace

std::string JsonText(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json MessageJson(const google::protobuf::Message& message) {
  Json json = Json::object();
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  for (int i = 0; i < type.field_count(); ++i)
    json[std::string(type.field(i)->name())] = FieldJson(message, type.field(i));
  return json;
}

Json NumberOrText(const std::string& text) {
  const std::optional<int64_t> number = ToInt(text);
  return number ? Json(*number) : Json(text);
}

Json RulesJson(const google::protobuf::Map<std::string, std::string>& rules) {
  Json json = Json::object();
  for (const auto& [name, value] : std::map<std::string, std::string>(rules.begin(), rules.end())) {
    json[name] = NumberOrText(value);
  }
  return json;
}

}  // namespace leitai
