#include "worker/play/book_maker.h"

#include <algorithm>
#include <thread>
#include <unordered_set>

#include "worker/play/appraisal.h"

namespace leitai {
namespace {

struct Candidate {
  std::unique_ptr<Position> position;
  int64_t proposal = 0;
  absl::StatusOr<bool> fits = true;
};

// Equal for an opening and its mirror images.
uint64_t SymmetricKey(const Game& game, const Position& position) {
  uint64_t least = position.key();
  for (int symmetry = 1; symmetry < game.type().symmetries; ++symmetry) {
    const auto image = game.Open(game.Transform({.moves = position.MovesText()}, symmetry));
    if (image.ok()) least = std::min(least, (*image)->key());
  }
  return least;
}

absl::StatusOr<bool> FitsWindow(const JobSetup& job, const BookTerms& terms, Player& judge,
                                const Position& position) {
  const EngineSetup& engine = job.engines.front();
  ASSIGN_OR_RETURN(const Reply reply, Appraise(job, judge, position, engine.limits, terms.seed));
  if (IsForfeit(reply.loss))
    return Broken("{} {}, after {}", engine.spec.name(), reply.detail, position.MovesText());
  if (!reply.move || !reply.figures.score) return false;
  const int score = position.turn() == kFirst ? *reply.figures.score : -*reply.figures.score;
  return terms.window->first <= score && score <= terms.window->second;
}

void JudgeAll(const JobSetup& job, const BookTerms& terms,
              const std::vector<std::unique_ptr<Player>>& judges, std::vector<Candidate>& batch) {
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> threads;
  threads.reserve(judges.size());
  for (const std::unique_ptr<Player>& judge : judges) {
    threads.emplace_back([&] {
      for (size_t i = next++; i < batch.size(); i = next++) {
        batch[i].fits = FitsWindow(job, terms, *judge, *batch[i].position);
        if (!batch[i].fits.ok()) next = batch.size();
      }
    });
  }
}

}  // namespace

absl::StatusOr<MadeBook> MakeBook(const JobSetup& job, const BookTerms& terms,
                                  const std::vector<std::unique_ptr<Player>>& judges,
                                  const std::function<void(const MadeBook&)>& on_progress) {
  const Game& game = *job.game;
  const int64_t patience = terms.window ? 5000 : 100'000;
  MadeBook book;
  std::unordered_set<uint64_t> seen;
  for (int64_t proposal = 0;; on_progress(book)) {
    std::vector<Candidate> batch;
    for (const int64_t end = proposal + 16 * std::max<int64_t>(std::ssize(judges), 1);
         proposal < end;) {
      Random random(DeriveSeed(terms.seed, proposal++));
      std::unique_ptr<Position> position = game.ProposeOpening(random, terms.plies);
      if (position->plies() == terms.plies && !position->outcome().over() &&
          (terms.window || game.IsBalanced(*position)) &&
          seen.insert(SymmetricKey(game, *position)).second) {
        batch.push_back({std::move(position), proposal});
      }
    }
    if (terms.window) JudgeAll(job, terms, judges, batch);
    for (const Candidate& candidate : batch) {
      RETURN_IF_ERROR(candidate.fits.status());
      if (!*candidate.fits) continue;
      book.openings.push_back({.moves = candidate.position->MovesText()});
      book.proposals = candidate.proposal;
      if (std::ssize(book.openings) == terms.count) return book;
    }
    if (proposal - book.proposals > patience) {
      return BadInput(
          "found {} of {} openings, and no more in {} tries; ask for fewer, or more plies{}",
          book.openings.size(), terms.count, patience,
          terms.window ? ", or a wider --score, of an engine that reports scores" : "");
    }
  }
}

}  // namespace leitai
