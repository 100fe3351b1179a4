// The results of games, as parts of a report.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "job/report/report.h"
#include "job/report/wording.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

// "+12.5 ±8.1", or the bounds where all pairs had one score.
std::string EloText(const v1::EloEstimate& estimate);

// "9,412: 2,510 won, 4,557 drawn, 2,345 lost; pairs 41 1070 2330 1213 52".
Fact GamesFact(const v1::Pairing& pairing);

// How the games ended, and the score of the side that starts. `first_side` is what the game calls
// that side, if that is known.
void AddEndings(const google::protobuf::Map<std::string, uint64_t>& endings,
                const v1::Score& first_mover, const std::string& first_side, Report& report);

// A table of the engines' speed and forfeits.
void AddPace(std::span<const v1::Standing> standings, Report& report);

// A table of how those with a limit of time used it.
void AddClocks(std::span<const v1::Standing> standings, Report& report);

// The answer, the facts and the tables of a tournament. Two engines have one difference, and no
// ratings. `name_of` gives an engine's name for the answer.
void AddTournament(const v1::TournamentReport& results, const std::string& first_side,
                   const std::function<Wording(const std::string&)>& name_of, Report& report);

// Of a job that has this many games, with a known end.
Extent GamesExtent(const v1::Job& job);

}  // namespace leitai
