#include "job/spec/secrets.h"

#include <string>
#include <utility>
#include <vector>

#include "base/system/url.h"

namespace leitai {

void HideEnvironment(v1::JobSpec& spec) {
  for (v1::Variant& variant : *spec.mutable_variants()) HideEnvironment(*variant.mutable_spec());
  for (v1::Engine& engine : *spec.mutable_engines()) {
    if (engine.program().environment().empty()) continue;
    engine.mutable_program()->set_environment_is_hidden(true);
    for (std::string& entry : *engine.mutable_program()->mutable_environment())
      entry = entry.substr(0, entry.find('=')) + "=";
  }
}

bool ForgetPasswords(v1::JobSpec& spec) {
  bool had_any = false;
  for (v1::Variant& variant : *spec.mutable_variants())
    had_any = ForgetPasswords(*variant.mutable_spec()) || had_any;
  const auto clean = [&](std::string& text) {
    const std::string before = std::exchange(text, WithoutCredentials(text));
    had_any = had_any || before != text;
  };
  for (v1::Engine& engine : *spec.mutable_engines()) {
    clean(*engine.mutable_name());
    if (engine.program().has_bundle())
      clean(*engine.mutable_program()->mutable_bundle()->mutable_repository());
  }

  // The part that belongs to the job's kind may name an engine.
  const auto& specs = *v1::JobSpec::GetReflection();
  const auto* kind = v1::JobSpec::descriptor()->FindFieldByNumber(spec.kind_case());
  if (kind == nullptr) return had_any;
  google::protobuf::Message& part = *specs.MutableMessage(&spec, kind);
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  part.GetReflection()->ListFields(part, &fields);
  for (const auto* field : fields) {
    if (field->is_repeated() || field->type() != google::protobuf::FieldDescriptor::TYPE_STRING)
      continue;
    std::string text = part.GetReflection()->GetString(part, field);
    clean(text);
    part.GetReflection()->SetString(&part, field, text);
  }
  return had_any;
}

}  // namespace leitai
