#include "job/kinds/train/kind.h"

#include <cmath>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/encoding.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "job/spec/sample_maker.h"
#include "job/spec/training_games.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

class TrainJob final : public Job {
 public:
  explicit TrainJob(std::shared_ptr<const JobSetup> setup) : setup_(std::move(setup)) {}

  uint64_t planned_units() const override { return 1; }

  v1::Task Plan(uint64_t /*unit*/) const override {
    v1::Task task;
    task.mutable_train()->set_games_sha256(setup_->spec.inputs(0));
    *task.mutable_train()->mutable_trainer() = setup_->spec.train().trainer();
    return task;
  }

  std::string UnitText(uint64_t /*unit*/) const override { return "the training"; }

  absl::StatusOr<uint64_t> Check(uint64_t unit, const v1::UnitResult& result) const override {
    if (!IsSha256(result.output_sha256()) || !result.games().empty() ||
        !std::isfinite(result.train().loss()))
      return BadInput("it is not the end of a training");
    return unit;
  }

  absl::Status Count(uint64_t /*unit*/, const v1::UnitResult& result, bool /*repeat*/) override {
    constexpr size_t kMaxOutputBytes = 8000;
    report_ = result.train();
    report_.set_weights_sha256(result.output_sha256());
    report_.set_output(PrintableLines(report_.output().substr(0, kMaxOutputBytes)));
    return absl::OkStatus();
  }

  absl::StatusOr<v1::JobSpec> Extended(const v1::ExtendJobRequest& /*request*/) const override {
    return BadInput("a training has no games to add");
  }

  std::string SaveTotals() const override { return report_.SerializeAsString(); }

  bool RestoreTotals(const std::string& bytes) override {
    v1::TrainReport saved;
    if (!saved.ParseFromString(bytes)) return false;
    report_ = std::move(saved);
    return true;
  }

  void DescribeProgress(v1::Job& job) const override {
    if (!report_.weights_sha256().empty()) *job.mutable_train() = report_;
  }
  void DescribeResults(v1::Job& /*job*/) const override {}

 private:
  std::shared_ptr<const JobSetup> setup_;
  v1::TrainReport report_;
};

absl::StatusOr<std::unique_ptr<Job>> MakeTrain(std::shared_ptr<const JobSetup> setup,
                                               std::vector<Opening> /*book*/) {
  const v1::Trainer& trainer = setup->spec.train().trainer();
  if (setup->engines.size() != 1 || !setup->engines.front().is_program())
    return BadInput("--trainer is for a program; Leitai trains its own engines by itself");
  if (Trim(trainer.command()).empty() || trainer.command().find('\0') != std::string::npos)
    return BadInput("--trainer needs a command");
  if (!trainer.weights().starts_with('/'))
    return BadInput("--trainer needs --weights, the file of the program's that it replaces");
  if (const Duration time = FromWire(trainer.timeout()); time < 1ms || time > kMaxDuration)
    return BadInput("--trainer-timeout must be from 1 ms to a week");
  RETURN_IF_ERROR(
      At("--sample-format", FindSampleFormat(*setup->game, trainer.sample_format()).status()));
  return std::make_unique<TrainJob>(std::move(setup));
}

void AddTrainResults(const v1::Job& job, const JobSetup& /*setup*/, Report& report) {
  const v1::TrainReport& train = job.train();
  report.answer = Say("the trainer made new weights from {samples}",
                      {{"samples", Amount(train.samples(), "sample")}});
  if (train.has_loss()) report.facts.push_back({Say("Loss"), fmt::format("{:.5g}", train.loss())});
  if (!train.output().empty())
    report.sections.push_back({Say("The trainer's last lines"), {Verbatim{train.output()}}});
  report.sections.push_back({Say("What next"),
                             {Say("`leitai job report {id} --output FILE` writes the weights.",
                                  {{"id", std::to_string(job.id())}})}});
}

absl::StatusOr<ResultFile> TrainedWeights(const v1::Job& job, JobReader& /*jobs*/,
                                          const std::optional<std::filesystem::path>& /*path*/) {
  if (!job.has_train()) return BadInput("job {} has not trained anything", job.id());
  return ResultFile{.sha256 = job.train().weights_sha256()};
}

}  // namespace

JobKind TrainKind() {
  return {.name = "train",
          .has_games = false,
          .write_input =
              [](const v1::JobSpec& spec, JobReader& jobs, const ChunkSink& sink) {
                return WriteTrainingGames(spec, spec.train().jobs(), UINT64_MAX, jobs, sink);
              },
          .workload =
              [](const v1::JobSpec&) {
                v1::Workload workload;
                workload.set_alone(true);
                workload.set_has_trainer(true);
                workload.set_makes_file(true);
                return workload;
              },
          .make = MakeTrain,
          .extent =
              [](const v1::Job& job) {
                return Extent{job.has_train() ? Amount(job.train().samples(), "sample")
                                              : Say("not yet trained")};
              },
          .add_json =
              [](const v1::Job& job, Json& json) {
                if (job.has_train()) json.update(MessageJson(job.train()));
              },
          .add_results = AddTrainResults,
          .result = ResultFormat{.name = "weights", .make = TrainedWeights}};
}

}  // namespace leitai
