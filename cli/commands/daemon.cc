#include "cli/commands/daemon.h"

#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>

#include "base/log.h"
#include "cli/client/interrupt.h"

namespace leitai {

Flags LogFlags() {
  return {{.name = "log-format",
           .value = "text|json",
           .help = "the form of the log (text)",
           .variable = "LEITAI_LOG_FORMAT"},
          {"quiet", "", "log only errors"},
          {"verbose", "", "log each unit too"}};
}

absl::StatusOr<int64_t> PrepareToServe(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const std::string format, arguments.Choice("log-format", {"text", "json"}));
  if (format == "json") LogAsJson();
  if (arguments.Has("verbose")) SetLogLevel(LogLevel::kDetail);
  if (arguments.Has("quiet")) SetLogLevel(LogLevel::kError);
  // Each worker takes a descriptor at the coordinator, and each engine several at its worker.
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 1 << 20));
  setrlimit(RLIMIT_NOFILE, &files);
  // Neither a log that no one reads any more nor a file that cannot grow is a reason to stop.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Other processes of this user, engines among them, then cannot read a token from our memory or
  // our environment.
  prctl(PR_SET_DUMPABLE, 0);
  DeferInterrupt();
  return static_cast<int64_t>(std::min<rlim_t>(files.rlim_cur, INT32_MAX));
}

}  // namespace leitai
