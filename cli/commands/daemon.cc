#include "cli/commands/daemon.h"

#include <sys/prctl.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>

#include "base/status.h"
#include "base/system/interrupt.h"
#include "base/system/log.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"

namespace leitai {

namespace {

const auto kLogFormatFlag = ChoiceFlag({"text", "json"}, {.name = "log-format",
                                                          .help = "the form of the log",
                                                          .usual = "text",
                                                          .variable = "LEITAI_LOG_FORMAT"});
const auto kQuietFlag = SwitchFlag({.name = "quiet", .help = "log only errors"});
const auto kVerboseFlag = SwitchFlag({.name = "verbose", .help = "log each unit too"});

}  // namespace

Flags LogFlags() { return {kLogFormatFlag, kQuietFlag, kVerboseFlag}; }

absl::StatusOr<int64_t> PrepareToServe(const Arguments& arguments) {
  if (arguments.Get(kLogFormatFlag) == "json") LogAsJson();
  if (arguments.Get(kVerboseFlag)) SetLogLevel(LogLevel::kDetail);
  if (arguments.Get(kQuietFlag)) SetLogLevel(LogLevel::kError);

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
