#include "worker/play/trainer.h"

#include <charconv>
#include <cmath>
#include <fstream>
#include <memory>
#include <optional>
#include <vector>

#include "base/encoding.h"
#include "base/files.h"
#include "base/system/command.h"
#include "base/system/log.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "job/spec/sample_maker.h"
#include "job/spec/training_games.h"
#include "proto/wire/convert.h"
#include "worker/copies/build.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

constexpr size_t kKeptOfTrainerOutput = 4000;

// All are in `folder`, which goes with the task.
struct TrainerFiles {
  fs::path folder;
  fs::path samples;
  fs::path champion;
  fs::path candidate;
};

template <typename... Values>
absl::Status TrainerFailure(fmt::format_string<Values...> pattern, Values&&... values) {
  return {kTrainerFailed, fmt::format(pattern, std::forward<Values>(values)...)};
}

absl::Status WriteSampleFile(const fs::path& games, SampleMaker& maker, const fs::path& path,
                             const std::atomic<bool>& stop) {
  std::ofstream file(path, std::ios::binary);
  file << maker.format.header;
  uint64_t number = 0;
  RETURN_IF_ERROR(
      ReadTrainingGames(games, [&](const v1::GameRecord& record) -> absl::StatusOr<bool> {
        if (stop) return absl::CancelledError();
        ASSIGN_OR_RETURN(const std::string bytes, maker.BytesOf(record, ++number));
        return !(file << bytes).fail();
      }));
  if (!file.flush()) return Shortage("cannot write {}: {}", path.string(), ErrnoText());
  if (maker.samples > 0) return absl::OkStatus();
  return TrainerFailure("the games give the trainer no samples");
}

absl::Status CopyChampionsWeights(const CopyFolder& copy, const std::string& weights,
                                  const fs::path& target) {
  const fs::path place = copy.Resolve(weights);
  std::error_code error;
  if (place.empty() || !fs::is_regular_file(copy.Inside(place), error))
    return TrainerFailure("--weights: the program has no file {}", weights);
  fs::copy_file(copy.Inside(place), target, error);
  return error ? Shortage("cannot write {}: {}", target.string(), error.message())
               : absl::OkStatus();
}

absl::StatusOr<ProcessOptions> TrainerProcess(const v1::Trainer& trainer, const TrainerFiles& files,
                                              const Confinement& confinement) {
  const auto is_here = [&](const fs::path& path) {
    std::error_code missing;
    return path.is_absolute() && fs::exists(path, missing) && confinement.MayProvide(path);
  };
  ProcessOptions shell{.program = "/bin/sh",
                       .arguments = {"sh", "-c", "exec 2>&1\n" + trainer.command()},
                       .folder = files.folder};
  std::vector<fs::path> needed;
  if (is_here(trainer.folder())) needed.push_back(shell.folder = trainer.folder());
  for (const std::string_view word : Words(trainer.command(), " \t\n\"'=;<>|&()")) {
    if (word != "/" && is_here(word)) needed.emplace_back(word);
  }
  if (confinement.hides_files()) shell.environment = EnvironmentWithHome(files.folder);
  shell.environment.insert(
      shell.environment.end(),
      {"LEITAI_SAMPLES=" + files.samples.string(), "LEITAI_WEIGHTS=" + files.champion.string(),
       "LEITAI_OUTPUT=" + files.candidate.string(),
       // Or the last lines of a trainer that hangs would never be seen.
       "PYTHONUNBUFFERED=1"});
  return confinement.Apply(std::move(shell), needed, {files.folder});
}

// The last figure such as those in "loss 0.5", "val_loss=1e-3" and "Loss: 2".
std::optional<double> LastLoss(const std::string& output) {
  constexpr std::string_view kWord = "loss";
  std::optional<double> last;
  const std::string text = Lower(output);
  for (size_t at = text.find(kWord); at != std::string::npos; at = text.find(kWord, at + 1)) {
    const size_t start =
        std::min(text.find_first_not_of(" \t:=\"'", at + kWord.size()), text.size());
    if (double loss = 0;
        std::from_chars(text.data() + start, text.data() + text.size(), loss).ec == std::errc())
      last = std::isfinite(loss) ? std::optional(loss) : std::nullopt;
  }
  return last;
}

// Gives what the trainer printed, if it made a candidate.
absl::StatusOr<std::string> MakeCandidate(const v1::Trainer& trainer, const TrainerFiles& files,
                                          const Confinement& confinement,
                                          const std::atomic<bool>& stop) {
  ASSIGN_OR_RETURN(const ProcessOptions shell, TrainerProcess(trainer, files, confinement));
  ASSIGN_OR_RETURN(const CommandResult run,
                   RunCommand(shell, FromWire(trainer.timeout()), kKeptOfTrainerOutput, &stop));
  std::string output =
      PrintableLines(Trim(WithoutValues(run.output + run.errors, confinement.PassedEnvironment())));
  std::error_code missing;
  // A link could lead to a file that the trainer itself may not read.
  const bool has_written = fs::is_regular_file(fs::symlink_status(files.candidate, missing)) &&
                           !fs::is_empty(files.candidate, missing);
  if (run.succeeded && has_written) return output;
  const std::string cause = fmt::format(
      "the trainer {}{}{}{}", run.succeeded ? "wrote no file at $LEITAI_OUTPUT" : run.ending,
      shell.folder == files.folder
          ? fmt::format(" (its files do not travel, and this worker does not show it {})",
                        trainer.folder())
          : "",
      output.empty() ? "" : "\n", output);
  // Another worker may have the command.
  return run.was_not_found ? Broken("{}", cause) : TrainerFailure("{}", cause);
}

}  // namespace

absl::StatusOr<v1::UnitResult> RunTrainer(const JobSetup& job, const v1::TrainTask& task,
                                          const fs::path& games, ProgramCache& programs,
                                          const OutputSender& send, const std::atomic<bool>& stop) {
  // A worker takes a job with a program only if it may run other people's code.
  if (job.engines.empty() || !job.engines.front().is_program())
    return Broken("a lease does not fit its job");
  const v1::Trainer& trainer = task.trainer();
  ASSIGN_OR_RETURN(const SampleFormat* format,
                   FindSampleFormat(*job.game, trainer.sample_format()));
  ASSIGN_OR_RETURN(const std::unique_ptr<Installation> champion,
                   programs.Install(job.engines.front().spec.program(), &stop));
  ASSIGN_OR_RETURN(const std::unique_ptr<TemporaryFolder> scratch,
                   TemporaryFolder::Create(champion->copy().root()));
  // Trainers often tell formats by their endings.
  const std::string ending = fs::path(trainer.weights()).extension();
  const TrainerFiles files{scratch->path(), scratch->path() / ("samples" + format->extension),
                           scratch->path() / ("champion" + ending),
                           scratch->path() / ("candidate" + ending)};
  RETURN_IF_ERROR(CopyChampionsWeights(champion->copy(), trainer.weights(), files.champion));
  SampleMaker maker{*job.game, *format, trainer.only_quiet()};
  RETURN_IF_ERROR(WriteSampleFile(games, maker, files.samples, stop));

  LogInfo({"training"}, "training on {}", Count(maker.samples, "sample"));
  v1::UnitResult result;
  v1::TrainReport& report = *result.mutable_train();
  ASSIGN_OR_RETURN(*report.mutable_output(),
                   MakeCandidate(trainer, files, programs.confinement(), stop));
  report.set_samples(maker.samples);
  if (const std::optional<double> loss = LastLoss(report.output())) report.set_loss(*loss);
  ASSIGN_OR_RETURN(*result.mutable_output_sha256(), Sha256OfFile(files.candidate));
  const absl::Status sent = send(result.output_sha256(), files.candidate);
  if (absl::IsInvalidArgument(sent))
    return TrainerFailure("the trainer's file is refused: {}", MessageOf(sent));
  RETURN_IF_ERROR(sent);
  return result;
}

}  // namespace leitai
