#include "dashboard/routes/posted_job.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <memory>

#include <absl/strings/str_replace.h>

#include "base/files.h"
#include "base/status.h"
#include "base/system/sha256.h"
#include "base/system/text_file.h"
#include "base/text.h"
#include "engine/game/game.h"
#include "engine/network/setting.h"
#include "job/job_file.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/options/game_flags.h"
#include "job/rerun.h"
#include "job/spec/submission.h"
#include "job/submission.h"
#include "job/versions/engine_spec.h"
#include "job/versions/engine_text.h"
#include "job/versions/flag_sweep.h"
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
      const bool names_file =
          Lower(key).ends_with(network::kSetting) && network::NamesFile(value) && !IsSha256(value);
      if (!harmless || names_file || value.starts_with('~')) return NeedsCommand(Quoted(key));
    }
  }
  return absl::OkStatus();
}

absl::Status CheckNamesNoFile(const WrittenJob& file) {
  for (const Flag& flag : file.kind->flags) {
    if (flag.type == Flag::Type::kPath ? file.arguments.Path(flag).has_value()
                                       : flag.may_name_program && file.arguments.Has(flag))
      return At(file.arguments.Last(flag)->place, NeedsCommand("this"));
  }
  ASSIGN_OR_RETURN(const std::vector<VariantArguments> variants,
                   ExpandFlagSweeps(file.kind->flags, file.arguments));
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(variants.front().arguments));
  const GameType& type = game->type();
  for (const Given& given : file.arguments.All(kEngineOperands))
    RETURN_IF_ERROR(At(given.place, CheckBuiltinText(type, given.text)));
  for (const Given& given : file.arguments.All(kEachFlag))
    RETURN_IF_ERROR(
        At(given.place, CheckBuiltinText(type, type.reference_engine + "," + given.text)));
  return absl::OkStatus();
}

absl::StatusOr<WrittenJob> ParsePosted(std::string_view job_file) {
  if (job_file.size() > kMaxJobFileBytes)
    return BadInput("a job file is limited to {} MiB", kMaxJobFileBytes / kMebibyte);
  ASSIGN_OR_RETURN(const std::string text, At("job", DecodeText(job_file)));
  return ParseJobFile(text, "job");
}

// It can name no program or file.
bool IsChangeable(const Flag& flag) {
  return !flag.repeatable && flag.type != Flag::Type::kPath && !flag.may_name_program;
}

absl::Status TakePostedFlags(std::string_view text, WrittenJob& job) {
  ASSIGN_OR_RETURN(const WrittenJob posted, ParsePosted(text));
  if (posted.kind != job.kind) return BadInput("job: its kind must stay {}", job.kind->name);
  for (const Flag& flag : job.kind->flags + Flags{job.kind->operands}) {
    if (IsChangeable(flag)) {
      job.arguments.Remove(flag.name);
    } else if (const Given* given = posted.arguments.Last(flag)) {
      return BadInput("{}: a job that is run again from the page keeps this as it is",
                      given->place);
    }
  }
  job.arguments.Override(posted.arguments);
  return absl::OkStatus();
}

// A stored job may name any path, so each must be one of its stored books.
absl::Status CheckPathsAreStored(const WrittenJob& job, const ProgramSources& sources) {
  ASSIGN_OR_RETURN(const std::vector<VariantArguments> variants,
                   ExpandFlagSweeps(job.kind->flags, job.arguments));
  for (const VariantArguments& variant : variants) {
    for (const Flag& flag : job.kind->flags) {
      const auto path =
          flag.type == Flag::Type::kPath ? variant.arguments.Path(flag) : std::nullopt;
      if (path && sources.BookAt(*path) == nullptr) return sources.CheckMayReadHere();
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Submission> ReadPostedJob(std::string_view job_file, std::string_view book) {
  ASSIGN_OR_RETURN(WrittenJob file, ParsePosted(job_file));
  RETURN_IF_ERROR(CheckNamesNoFile(file));
  ProgramSources sources;
  if (book.empty()) return ReadSubmission(*file.kind, {file.arguments, sources});

  ASSIGN_OR_RETURN(const std::unique_ptr<TemporaryFolder> folder, TemporaryFolder::Create());
  const std::filesystem::path path = folder->path() / "book";
  if (!(std::ofstream(path, std::ios::binary) << book << std::flush))
    return Shortage("cannot keep the book in a temporary file: {}", ErrnoText());
  const auto flag = std::ranges::find_if(file.kind->flags, [](const Flag& any) {
    return any.type == Flag::Type::kPath && (any.name == "openings" || any.name == "positions");
  });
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
  const auto forget_path = [](v1::JobSpec& spec) {
    spec.mutable_openings()->mutable_book()->clear_path();
  };
  forget_path(submission->spec);
  for (v1::Variant& variant : *submission->spec.mutable_variants())
    forget_path(*variant.mutable_spec());
  return submission;
}

absl::StatusOr<std::string> ChangeableFlagsText(const v1::Job& job) {
  ASSIGN_OR_RETURN(WrittenJob written, ChangedJob(job, {}));
  for (const Flag& flag : written.kind->flags + Flags{written.kind->operands}) {
    if (!IsChangeable(flag)) written.arguments.Remove(flag.name);
  }
  return JobFileText(*written.kind, written.arguments);
}

absl::StatusOr<Submission> ReadPostedRerun(ControlClient& control, uint64_t id,
                                           std::string_view flags) {
  ASSIGN_OR_RETURN(const v1::Job job, control.GetWithEnvironment(id));
  ASSIGN_OR_RETURN(ProgramSources sources,
                   SourcesOf(job, [&](uint64_t holder) { return control.Book(holder); }));
  sources.KeepToStored();
  ASSIGN_OR_RETURN(WrittenJob written, ChangedJob(job, {}));
  if (!flags.empty()) RETURN_IF_ERROR(TakePostedFlags(flags, written));
  RETURN_IF_ERROR(CheckPathsAreStored(written, sources));
  const auto itself = [&] { return std::vector{job.spec()}; };
  ASSIGN_OR_RETURN(Submission submission,
                   ReadSubmission(*written.kind, {written.arguments, sources, &control, itself}));
  std::ranges::move(ChangedEngineWarnings(job), std::back_inserter(submission.remarks));
  return submission;
}

}  // namespace leitai
