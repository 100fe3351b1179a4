#include "engine/game/analysis.h"

namespace leitai {

Analysis Analyze(const EngineType& type, const Settings& settings, const Position& position,
                 const Limits& limits, uint64_t seed) {
  const std::unique_ptr<Engine> engine = type.create(settings);
  engine->NewGame(seed);
  const TimePoint start = Now();
  Analysis analysis{engine->Think(position, limits, {.wants_weights = true})};
  analysis.time = Now() - start;
  if (!type.linearize || position.outcome().over()) return analysis;
  const LinearForm form = type.linearize(settings)(position);
  for (const LinearForm::Term& term : form.terms)
    analysis.terms[type.settings[term.setting].term] +=
        term.coefficient * settings.at(term.setting);
  if (form.constant != 0) analysis.terms["other"] = form.constant;
  return analysis;
}

}  // namespace leitai
