#include "engine/game/analysis.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "engine/game/types.h"

namespace leitai {

Analyzer::Analyzer(const Game& game, const EngineType& type, const Settings& settings,
                   uint64_t seed)
    : game_(game), type_(type), settings_(settings), engine_(type.create(settings)) {
  engine_->NewGame(seed);
}

Analysis Analyzer::Analyze(const Position& position, const Limits& limits, TimePoint deadline) {
  const TimePoint start = Now();
  std::vector<Move> whole_line;
  Analysis analysis{
      engine_->Think(position, limits,
                     {.deadline = deadline,
                      .on_depth = [&](const Thought& thought) { whole_line = thought.pv; },
                      .wants_weights = true})};
  analysis.time = Now() - start;
  // A depth that was cut short may have got no further than its first move.
  std::vector<Move>& line = analysis.thought.pv;
  if (line.size() == 1 && !whole_line.empty() && whole_line.front() == line.front())
    line = whole_line;
  if (analysis.thought.figures.mate && !line.empty()) CompleteLine(position, analysis);

  if (!type_.linearize || position.outcome().over()) return analysis;
  const LinearForm form = type_.linearize(settings_)(position);
  for (const LinearForm::Term& term : form.terms)
    analysis.terms[type_.settings[term.setting].term] +=
        term.coefficient * settings_.at(term.setting);
  if (form.constant != 0) analysis.terms["other"] = form.constant;
  if (type_.network != nullptr) {
    const Thought whole = engine_->Think(position, {.depth = 0}, {});
    analysis.terms["network"] = whole.figures.score.value_or(0) - form.At(settings_);
  }
  return analysis;
}

void Analyzer::CompleteLine(const Position& position, Analysis& analysis) {
  constexpr int64_t kMinNodes = 200'000;
  Thought& thought = analysis.thought;
  const int mate = *thought.figures.mate;
  const Side winner = mate > 0 ? position.turn() : Other(position.turn());
  const TimePoint deadline = Now() + std::max<Duration>(analysis.time, 1s);

  const std::unique_ptr<Position> end = game_.Start(position.start_fen()).value();
  for (const Move move : position.moves()) end->Play(move);
  for (const Move move : thought.pv) end->Play(move);
  std::vector<Move> line = thought.pv;
  while (!end->outcome().over() && Now() < deadline && std::ssize(line) < 2 * std::abs(mate)) {
    const int plies_left = std::abs(mate) - static_cast<int>(line.size());
    const Thought next =
        engine_->Think(*end,
                       {.depth = std::clamp(plies_left + 2, 2, kMaxDepth),
                        .nodes = std::max(thought.figures.nodes.value_or(0), kMinNodes)},
                       {.deadline = deadline});
    if (!next.move) break;
    line.push_back(*next.move);
    end->Play(*next.move);
  }
  if (end->outcome().result == WinFor(winner)) thought.pv = std::move(line);
}

}  // namespace leitai
