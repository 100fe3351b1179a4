#include "job/kinds/best/rounds.h"

#include <algorithm>
#include <numeric>

#include "base/random.h"

namespace leitai {
namespace {

// Each round after the first few is an eighth as long as all before it.
constexpr uint64_t kMinCycles = 16;
constexpr uint64_t kCyclesForAnother = 8;
// The winner is rated on a twentieth as many pairs as chose it.
constexpr uint64_t kMinRatingPairs = 100;
constexpr uint64_t kPairsForARatingPair = 20;

using MeetingTallies = google::protobuf::RepeatedPtrField<store::v1::MeetingTally>;

// Only so is a pair that was played before seen to be a repeat.
Matchup InOrder(int one, int other) { return {std::min(one, other), std::max(one, other)}; }

std::vector<PairCounts> CountsOf(const std::map<std::pair<int, int>, Pentanomial>& meetings) {
  std::vector<PairCounts> counts;
  counts.reserve(meetings.size());
  for (const auto& [engines, pairs] : meetings)
    counts.push_back({engines.first, engines.second, pairs});
  return counts;
}

void SaveMeetings(const std::vector<PairCounts>& meetings, MeetingTallies& saved) {
  for (const PairCounts& meeting : meetings) {
    store::v1::MeetingTally& tally = *saved.Add();
    tally.set_engine(meeting.engine);
    tally.set_opponent(meeting.opponent);
    tally.mutable_pentanomial()->Assign(meeting.counts.begin(), meeting.counts.end());
  }
}

std::map<std::pair<int, int>, Pentanomial> SavedMeetings(const MeetingTallies& saved) {
  std::map<std::pair<int, int>, Pentanomial> meetings;
  for (const store::v1::MeetingTally& tally : saved)
    std::ranges::copy(tally.pentanomial(), meetings[{tally.engine(), tally.opponent()}].begin());
  return meetings;
}

}  // namespace

Rounds::Rounds(int engines, double within, uint64_t seed)
    : engines_(engines), within_(within), seed_(seed) {
  std::vector<int> all(engines);
  std::iota(all.begin(), all.end(), 0);
  BeginRound(all);
}

Matchup Rounds::MatchupOf(uint64_t unit) const {
  const auto round = std::min(
      std::ranges::upper_bound(rounds_, unit, {}, &store::v1::RoundTally::end), rounds_.end() - 1);
  const uint64_t start = round == rounds_.begin() ? 0 : round[-1].end();
  std::vector<int> order(round->engines().begin(), round->engines().end());
  if (order.size() == 1) {
    const int other = static_cast<int>((unit - start) % (engines_ - 1));
    return InOrder(order[0], other < order[0] ? other : other + 1);
  }
  const uint64_t place = (unit - start) % (order.size() / 2);
  Random(DeriveSeed(seed_, unit - place)).Shuffle(order);
  return InOrder(order[2 * place], order[2 * place + 1]);
}

// When games are discarded and played again, the rounds may come out otherwise than those for which
// later pairs were played. Such a pair still tells of its own engines.
void Rounds::Count(Matchup played, std::optional<int> half_points) {
  const bool is_reversed = played.opponent == winner_;
  if (is_reversed) std::swap(played.engine, played.opponent);
  if (half_points && (!winner_ || played.engine == *winner_))
    ++(winner_ ? rating_meetings_ : meetings_)[{played.engine, played.opponent}]
                                              [is_reversed ? 4 - *half_points : *half_points];
  if (++units_ < horizon() || winner_) return;
  const FieldRatings ratings = Ratings();
  for (int engine = 0; engine < engines_; ++engine)
    rounds_.back().add_elos(static_cast<float>(ratings.Rating(engine).value));
  BeginRound(ratings.Running(within_));
}

void Rounds::BeginRound(const std::vector<int>& running) {
  uint64_t cycles = 0;
  for (const store::v1::RoundTally& round : rounds_) cycles += round.cycles();
  store::v1::RoundTally& round = rounds_.emplace_back();
  round.mutable_engines()->Assign(running.begin(), running.end());
  likely_end_.reset();
  if (running.size() == 1) {
    winner_ = running.front();
    round.set_end(units_ + RatingPairs(units_));
  } else {
    round.set_cycles(std::max(kMinCycles, cycles / kCyclesForAnother));
    round.set_end(units_ + round.cycles() * (running.size() / 2));
  }
}

uint64_t Rounds::RatingPairs(uint64_t choosing_pairs) const {
  const uint64_t others = engines_ - 1;
  return (std::max(kMinRatingPairs, choosing_pairs / kPairsForARatingPair) + others - 1) / others *
         others;
}

uint64_t Rounds::PairsLeft() const {
  if (winner_) return horizon() - std::min(units_, horizon());
  if (!likely_end_) {
    std::vector<int64_t> played(engines_);
    for (const auto& [engines, counts] : meetings_) {
      for (const int engine : {engines.first, engines.second}) played[engine] += PairCount(counts);
    }
    const double more = rounds_.size() == 1 ? 0 : Ratings().PairsLeft(within_, played);
    const uint64_t chosen =
        std::max(horizon(), units_ + static_cast<uint64_t>(std::min(more, 1e12)));
    likely_end_ = chosen + RatingPairs(chosen);
  }
  return *likely_end_ - units_;
}

FieldRatings Rounds::Ratings() const { return {engines_, CountsOf(meetings_)}; }

std::vector<PairCounts> Rounds::RatingMeetings() const { return CountsOf(rating_meetings_); }

void Rounds::Save(store::v1::BestTally& saved) const {
  saved.set_units(units_);
  saved.mutable_rounds()->Assign(rounds_.begin(), rounds_.end());
  SaveMeetings(CountsOf(meetings_), *saved.mutable_meetings());
  SaveMeetings(CountsOf(rating_meetings_), *saved.mutable_rating_meetings());
}

bool Rounds::Restore(const store::v1::BestTally& saved) {
  const auto is_engine = [&](uint32_t engine) { return std::cmp_less(engine, engines_); };
  const auto is_meeting = [&](const store::v1::MeetingTally& tally) {
    return is_engine(tally.engine()) && is_engine(tally.opponent()) &&
           tally.pentanomial_size() == std::ssize(Pentanomial());
  };
  const auto is_round = [&](const store::v1::RoundTally& round) {
    return !round.engines().empty() && std::ranges::all_of(round.engines(), is_engine) &&
           (round.elos().empty() || round.elos_size() == engines_);
  };
  if (saved.rounds().empty() || !std::ranges::all_of(saved.rounds(), is_round) ||
      !std::ranges::all_of(saved.meetings(), is_meeting) ||
      !std::ranges::all_of(saved.rating_meetings(), is_meeting))
    return false;
  units_ = saved.units();
  rounds_.assign(saved.rounds().begin(), saved.rounds().end());
  meetings_ = SavedMeetings(saved.meetings());
  rating_meetings_ = SavedMeetings(saved.rating_meetings());
  winner_ = rounds_.back().engines_size() == 1 ? std::optional<int>(rounds_.back().engines(0))
                                               : std::nullopt;
  likely_end_.reset();
  return true;
}

}  // namespace leitai
