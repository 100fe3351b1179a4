#include "cli/output/print.h"

#include <unistd.h>

#include "base/encoding.h"
#include "base/files.h"
#include "job/report/json.h"

namespace leitai {

absl::Status Print(std::string_view text) {
  return At("standard output", WriteAll(STDOUT_FILENO, text));
}

absl::Status PrintJson(const Json& json) { return Print(JsonText(json, 2)); }

void PrintNotice(std::string_view line) {
  WriteAll(STDERR_FILENO, PrintableLines(line) + "\n").IgnoreError();
}

}  // namespace leitai
