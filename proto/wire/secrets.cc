#include "proto/wire/secrets.h"

#include "base/url.h"

namespace leitai {

void HideEnvironment(v1::JobSpec& spec) {
  for (v1::Engine& engine : *spec.mutable_engines()) {
    if (engine.program().environment().empty()) continue;
    engine.mutable_program()->set_environment_is_hidden(true);
    for (std::string& entry : *engine.mutable_program()->mutable_environment())
      entry = entry.substr(0, entry.find('=')) + "=";
  }
}

bool ForgetPasswords(v1::JobSpec& spec) {
  bool had_any = false;
  const auto clean = [&](std::string& text) {
    const std::string before = std::exchange(text, WithoutCredentials(text));
    had_any = had_any || before != text;
  };
  for (v1::Engine& engine : *spec.mutable_engines()) {
    clean(*engine.mutable_name());
    if (engine.program().has_bundle())
      clean(*engine.mutable_program()->mutable_bundle()->mutable_repository());
  }
  if (spec.has_tournament()) clean(*spec.mutable_tournament()->mutable_anchor());
  return had_any;
}

}  // namespace leitai
