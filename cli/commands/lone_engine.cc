#include "cli/commands/lone_engine.h"

#include <string>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "cli/commands/commands.h"
#include "cli/output/print.h"
#include "job/spec/setup.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"
#include "proto/wire/convert.h"
#include "worker/players/examination.h"

namespace leitai {

LoneEngineHost::LoneEngineHost(const Arguments& arguments)
    : examiner_(sources_, {.cache_folder = UserFolder("XDG_CACHE_HOME", ".cache"),
                           .log_folder = arguments.Path(kLogEnginesFlag).value_or(""),
                           .notify = PrintNotice}) {}

absl::StatusOr<ProtocolChoice> LoneEngineHost::Examine(JobSetup& job) {
  EngineSetup& engine = job.engines.front();
  // The command may have given it a usual limit since it was read.
  v1::Limits& limits = *job.spec.mutable_engines(0)->mutable_limits();
  limits.set_depth(engine.limits.depth.value_or(0));
  if (engine.limits.move_time) *limits.mutable_move_time() = ToWire(*engine.limits.move_time);
  std::vector<v1::Remark> warnings;
  RETURN_IF_ERROR(examiner_.Examine(job.spec, warnings));
  engine.spec = job.spec.engines(0);
  const v1::Profile& profile = engine.spec.profile();
  if (!profile.failure().empty()) return Broken("{}", profile.failure());
  for (const std::string& warning : profile.warnings())
    PrintNotice(fmt::format("warning: {} {}", engine.spec.name(), warning));
  return ChoiceOf(job, engine);
}

}  // namespace leitai
