#include <fcntl.h>
#include <unistd.h>

#include "base/status.h"
#include "base/system/interrupt.h"
#include "base/system/url.h"
#include "cli/args/command.h"
#include "cli/commands/commands.h"
#include "cli/output/print.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

// If a standard stream were closed, the next file opened would take its number and our output.
void FillClosedStreams() {
  int fd = 0;
  while ((fd = open("/dev/null", O_RDWR)) >= 0 && fd <= STDERR_FILENO) {
  }
  close(fd);
}

ExitStatus Main(int argc, const char* const* argv) {
  FillClosedStreams();
  ExitOnInterrupt();
  const absl::StatusOr<ExitStatus> result =
      RunCommandLine(RootCommand(), LeitaiVersion(), argc, argv);
  if (result.ok()) return *result;
  if (Interrupted()) return kExitInterrupted;
  PrintNotice("error: " + WithoutCredentials(MessageOf(result.status())));
  const bool bad_input =
      absl::IsInvalidArgument(result.status()) || absl::IsNotFound(result.status());
  return bad_input ? kExitBadInput : kExitBroken;
}

}  // namespace
}  // namespace leitai

int main(int argc, char** argv) { return leitai::Main(argc, argv); }
