// Tables for spreadsheets (RFC 4180, with '\n' line ends).
#pragma once

#include <string>
#include <string_view>

#include "engine/formats/writer.h"

namespace leitai {

// A field that a spreadsheet shows as text. It is quoted where that is needed, and an apostrophe
// goes before what would start a formula, so write a number, which may be negative, without it.
std::string CsvField(std::string_view text);

inline constexpr std::string_view kCsvHeader =
    "event,round,date,game,rules,first,second,result,first_score,reason,detail,plies,"
    "opening_plies,fen,moves\n";

// A game as a row under kCsvHeader.
absl::StatusOr<std::string> CsvText(const Game& game, const Record& record,
                                    const WriteOptions& options);

}  // namespace leitai
