#include "cli/output/print.h"

#include <unistd.h>

#include "base/encoding.h"
#include "base/files.h"

namespace leitai {

std::string JsonText(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

absl::Status Print(std::string_view text) {
  return At("standard output", WriteAll(STDOUT_FILENO, text));
}

absl::Status PrintJson(const Json& json) { return Print(JsonText(json, 2)); }

void PrintNotice(std::string_view line) {
  WriteAll(STDERR_FILENO, PrintableLines(line) + "\n").IgnoreError();
}

}  // namespace leitai
