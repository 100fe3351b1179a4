#include "engine/formats/writer.h"

#include "engine/formats/csv.h"
#include "engine/formats/pgn.h"
#include "engine/formats/psq.h"
#include "engine/formats/sgf.h"

namespace leitai {

const std::vector<RecordFormat>& RecordFormats() {
  static const std::vector<RecordFormat> kFormats = {
      {"pgn", false, "", PgnText},
      {"sgf", false, "", SgfText},
      {"psq", true, "", PsqText},
      {"csv", false, std::string(kCsvHeader), CsvText}};
  return kFormats;
}

}  // namespace leitai
