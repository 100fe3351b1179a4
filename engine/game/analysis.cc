#include "engine/game/analysis.h"

namespace leitai {

Analysis Analyze(const EngineType& type, const Settings& settings, const Position& position,
                 const Limits& limits, uint64_t seed) {
  const std::unique_ptr<Engine> engine = type.create(settings);
  engine->NewGame(seed);
  const TimePoint start = Now();
  std::vector<Move> whole_line;
  Analysis analysis{
      engine->Think(position, limits,
                    {.on_depth = [&](const Thought& thought) { whole_line = thought.pv; },
                     .wants_weights = true})};
  analysis.time = Now() - start;
  // A depth that was cut short may have got no further than its first move.
  std::vector<Move>& line = analysis.thought.pv;
  if (line.size() == 1 && !whole_line.empty() && whole_line.front() == line.front())
    line = whole_line;
  if (!type.linearize || position.outcome().over()) return analysis;
  const LinearForm form = type.linearize(settings)(position);
  for (const LinearForm::Term& term : form.terms)
    analysis.terms[type.settings[term.setting].term] +=
        term.coefficient * settings.at(term.setting);
  if (form.constant != 0) analysis.terms["other"] = form.constant;
  return analysis;
}

}  // namespace leitai
