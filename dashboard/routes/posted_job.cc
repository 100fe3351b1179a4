#include "dashboard/routes/posted_job.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory>

#include <absl/strings/str_replace.h>

#include "base/files.h"
#include "base/status.h"
#include "base/system/text_file.h"
#include "base/text.h"
#include "engine/game/game.h"
#include "job/job_file.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/options/game_flags.h"
#include "job/spec/submission.h"
#include "job/submission.h"
#include "job/versions/engine_spec.h"
#include "job/versions/engine_text.h"
#include "job/versions/program_sources.h"

namespace leitai {
namespace {

absl::Status NeedsCommand(std::string_view what) {
  return BadInput("{} names a program or a file, which only `leitai run --coordinator` can send",
                  what);
}

absl::Status CheckBuiltinText(const GameType& game, const std::string& written) {
  ASSIGN_OR_RETURN(const std::vector<std::string> texts, ExpandSweeps(written));
  for (const std::string& text : texts) {
    ASSIGN_OR_RETURN(const EngineText engine, ParseEngineText(text));
    if (engine.source.find('/') != std::string::npos) return NeedsCommand(Quoted(engine.source));
    RETURN_IF_ERROR(game.FindEngine(engine.source).status());
    for (const auto& [key, value] : engine.pairs) {
      const bool harmless =
          !IsRunnerKey(key) || IsLimitKey(key) || key == "name" || key == "memory";
      if (!harmless || value.starts_with('~')) return NeedsCommand(Quoted(key));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckNamesNoFile(const JobFile& file) {
  for (const Flag& flag : file.kind->flags) {
    if (flag.type == Flag::Type::kPath && file.arguments.Path(flag))
      return At(file.arguments.Last(flag)->place, NeedsCommand("this"));
  }
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(file.arguments));
  const GameType& type = game->type();
  for (const Given& given : file.arguments.All(kEngineOperands))
    RETURN_IF_ERROR(At(given.place, CheckBuiltinText(type, given.text)));
  for (const Given& given : file.arguments.All(kEachFlag))
    RETURN_IF_ERROR(
        At(given.place, CheckBuiltinText(type, type.reference_engine + "," + given.text)));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Submission> ReadPostedJob(std::string_view job_file, std::string_view book) {
  if (job_file.size() > kMaxJobFileBytes)
    return BadInput("a job file is limited to {} MiB", kMaxJobFileBytes / kMebibyte);
  ASSIGN_OR_RETURN(const std::string text, At("job", DecodeText(job_file)));
  ASSIGN_OR_RETURN(JobFile file, ParseJobFile(text, "job"));
  RETURN_IF_ERROR(CheckNamesNoFile(file));
  ProgramSources sources;
  if (book.empty()) return ReadSubmission(*file.kind, {file.arguments, sources});

  ASSIGN_OR_RETURN(const std::unique_ptr<TemporaryFolder> folder, TemporaryFolder::Create());
  const std::filesystem::path path = folder->path() / "book";
  if (!(std::ofstream(path, std::ios::binary) << book << std::flush))
    return Shortage("cannot keep the book in a temporary file: {}", ErrnoText());
  const auto flag = std::ranges::find(file.kind->flags, Flag::Type::kPath, &Flag::type);
  if (flag == file.kind->flags.end()) return BadInput("book: a {} job takes none", file.kind->name);
  if (const Given* given = file.arguments.Last(*flag))
    return BadInput("{}: the job also has a book", given->place);
  file.arguments.Add(*flag, {path, "book"});
  absl::StatusOr<Submission> submission = ReadSubmission(*file.kind, {file.arguments, sources});
  if (!submission.ok()) {
    const std::string cause =
        absl::StrReplaceAll(MessageOf(submission.status()), {{path.string(), "book"}});
    return absl::Status(submission.status().code(), cause);
  }
  submission->spec.mutable_openings()->mutable_book()->clear_path();
  return submission;
}

}  // namespace leitai
