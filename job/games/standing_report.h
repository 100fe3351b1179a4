// Ratings, as a tournament's report and a rating list show them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "job/report/report.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

inline uint64_t GamesOf(const v1::Score& score) {
  return score.wins() + score.draws() + score.losses();
}
inline double PointsOf(const v1::Score& score) { return score.wins() + score.draws() / 2.0; }

// "12-3-5", and "67.5%".
std::string WinsDrawsLosses(const v1::Score& score);
std::string ShareText(const v1::Score& score);

// An engine's name, which leads to its games.
Wording NameCell(const Report& report, const std::string& name);

// An engine's speed and forfeits, and what to say below a table of them.
std::vector<Table::Column> PaceColumns();
std::vector<Wording> PaceCells(const v1::Standing& row);
void ExplainShortSearches(std::span<const v1::Standing> standings, Section& section);

// "+12.5", and "±8.1"; or what stands for each in a rating that is only a bound.
std::string RatingText(const v1::Standing& row);
Wording IntervalText(const v1::Standing& row);

// Why a rating's point has no bar, if it has none.
Wording Caveat(const v1::Standing& row);

Chart RatingsChart(std::span<const v1::Standing> standings);

}  // namespace leitai
