#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "base/time.h"
#include "coordinator/core/coordinator.h"
#include "coordinator/core/job_manager.h"
#include "coordinator/core/ledger.h"
#include "coordinator/service/file_streams.h"
#include "coordinator/service/services.h"
#include "coordinator/store/keyring.h"
#include "coordinator/store/store.h"
#include "engine/game/game.h"
#include "job/spec/remark.h"
#include "job/spec/submission.h"
#include "leitai/v1/control.grpc.pb.h"
#include "proto/channel/channel.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

constexpr size_t kMaxSubmissionBytes = 512 * kMebibyte;
// Room for 64 programs with many files, which still fits in one message to a worker.
constexpr size_t kMaxSpecBytes = 12 * kMebibyte;
constexpr Duration kWatchInterval = 200ms;

absl::StatusOr<Submission> ReceiveSubmission(grpc::ServerReader<v1::SubmitJobRequest>& reader) {
  Submission submission;
  size_t bytes = 0;
  for (v1::SubmitJobRequest part; reader.Read(&part);) {
    bytes += part.ByteSizeLong() + sizeof(Opening) * part.openings_size() +
             kKibibyte * (part.warnings_size() + part.remarks_size());
    if (bytes > kMaxSubmissionBytes || part.spec().ByteSizeLong() > kMaxSpecBytes) {
      return BadInput("a job is limited to {} MiB, and with its book to {} MiB",
                      kMaxSpecBytes / kMebibyte, kMaxSubmissionBytes / kMebibyte);
    }
    if (part.has_spec()) submission.spec = part.spec();
    if (!part.request_id().empty()) submission.request_id = part.request_id();
    for (const v1::Opening& opening : part.openings()) submission.book.push_back(FromWire(opening));
    for (const std::string& warning : part.warnings())
      submission.remarks.push_back(UncodedWarning(warning));
    for (const v1::Remark& remark : part.remarks()) submission.remarks.push_back(remark);
  }
  return submission;
}

class ControlService final : public v1::ControlService::Service {
 public:
  using Context = grpc::ServerContext;

  ControlService(Coordinator& coordinator, uint64_t max_upload_bytes, v1::IssueTokenResponse way_in)
      : coordinator_(coordinator),
        max_upload_bytes_(max_upload_bytes),
        way_in_(std::move(way_in)) {}

  grpc::Status SubmitJob(Context* context, grpc::ServerReader<v1::SubmitJobRequest>* reader,
                         v1::SubmitJobResponse* response) override {
    return AsAdmin(*context, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(Submission submission, ReceiveSubmission(*reader));
      // A stream also ends when its sender dies, with part of the book unsent.
      if (context->IsCancelled()) return absl::CancelledError();
      ASSIGN_OR_RETURN(const JobId id, jobs_.Submit(std::move(submission)));
      return Fill(id, Detail::kProgress, *response);
    });
  }

  grpc::Status ListJobs(Context* context, const v1::ListJobsRequest* request,
                        grpc::ServerWriter<v1::ListJobsResponse>* writer) override {
    return AsReader(*context, [&](const Caller&) -> absl::Status {
      ASSIGN_OR_RETURN(const std::vector<JobId> ids, coordinator_.FindJobs(request->filter()));
      ASSIGN_OR_RETURN(Store store, coordinator_.folder().Connect());
      for (const JobId id : ids) {
        ASSIGN_OR_RETURN(
            std::optional<v1::Job> job,
            coordinator_.Summarize(store, id,
                                   request->with_reports() ? Detail::kResults : Detail::kProgress));
        if (!job) continue;
        v1::ListJobsResponse response;
        *response.mutable_job() = *std::move(job);
        if (!writer->Write(response)) break;
      }
      return absl::OkStatus();
    });
  }

  grpc::Status GetJob(Context* context, const v1::GetJobRequest* request,
                      v1::GetJobResponse* response) override {
    if (request->show_environment()) {
      return AsAdmin(*context, [&]() -> absl::Status {
        ASSIGN_OR_RETURN(*response->mutable_job(),
                         coordinator_.DescribeWhole(request->id(), Detail::kResults));
        return absl::OkStatus();
      });
    }
    return AsReader(
        *context, [&](const Caller&) { return Fill(request->id(), Detail::kResults, *response); });
  }

  grpc::Status WatchJob(Context* context, const v1::WatchJobRequest* request,
                        grpc::ServerWriter<v1::WatchJobResponse>* writer) override {
    return AsReader(*context, [&](const Caller& caller) -> absl::Status {
      v1::WatchJobResponse response;
      for (JobId id = request->id();; id = response.job().id()) {
        const uint64_t stops = coordinator_.stops();
        RETURN_IF_ERROR(keyring_.Recheck(caller));
        RETURN_IF_ERROR(Fill(id, Detail::kProgress, response));
        if (!MayGoOn(response.job().state())) {
          RETURN_IF_ERROR(Fill(response.job().id(), Detail::kResults, response));
        }
        if (!writer->Write(response) || !MayGoOn(response.job().state())) break;
        coordinator_.AwaitStop(stops, kWatchInterval);
      }
      return absl::OkStatus();
    });
  }

  grpc::Status ResumeJob(Context* context, const v1::ResumeJobRequest* request,
                         v1::ResumeJobResponse* response) override {
    return AsAdmin(*context, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(const JobId id, jobs_.Resume(request->id()));
      return Fill(id, Detail::kProgress, *response);
    });
  }

  grpc::Status ExtendJob(Context* context, const v1::ExtendJobRequest* request,
                         v1::ExtendJobResponse* response) override {
    return AsAdmin(*context, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(const JobId id, jobs_.Extend(*request));
      return Fill(id, Detail::kProgress, *response);
    });
  }

  grpc::Status CancelJob(Context* context, const v1::CancelJobRequest* request,
                         v1::CancelJobResponse* response) override {
    return ChangeJob(*context, &Stub::CancelJob, *request, *response,
                     [&] { return jobs_.Stop(request->id(), v1::JOB_STATE_CANCELLED); });
  }

  grpc::Status PauseJob(Context* context, const v1::PauseJobRequest* request,
                        v1::PauseJobResponse* response) override {
    return ChangeJob(*context, &Stub::PauseJob, *request, *response,
                     [&] { return jobs_.Stop(request->id(), v1::JOB_STATE_PAUSED); });
  }

  grpc::Status UpdateJob(Context* context, const v1::UpdateJobRequest* request,
                         v1::UpdateJobResponse* response) override {
    return ChangeJob(*context, &Stub::UpdateJob, *request, *response,
                     [&] { return jobs_.Update(*request); });
  }

  grpc::Status DiscardGames(Context* context, const v1::DiscardGamesRequest* request,
                            v1::DiscardGamesResponse* response) override {
    return ChangeJob(*context, &Stub::DiscardGames, *request, *response,
                     [&] { return jobs_.Discard(request->id(), request->worker()); });
  }

  grpc::Status DeleteJob(Context* context, const v1::DeleteJobRequest* request,
                         v1::DeleteJobResponse* /*response*/) override {
    return AsAdmin(*context, [&] { return jobs_.Delete(request->id()); });
  }

  grpc::Status ExportUnits(Context* context, const v1::ExportUnitsRequest* request,
                           grpc::ServerWriter<v1::ExportUnitsResponse>* writer) override {
    return AsReader(*context, [&](const Caller& caller) {
      return coordinator_.Export(*request, [&](const auto& batch) {
        RETURN_IF_ERROR(keyring_.Recheck(caller));
        return writer->Write(batch) ? absl::OkStatus()
                                    : absl::CancelledError("the reader has gone");
      });
    });
  }

  grpc::Status ExportBook(Context* context, const v1::ExportBookRequest* request,
                          grpc::ServerWriter<v1::ExportBookResponse>* writer) override {
    return AsReader(*context, [&](const Caller&) -> absl::Status {
      constexpr int kBatch = 500;
      ASSIGN_OR_RETURN(const std::vector<Opening> book, coordinator_.Book(request->id()));
      v1::ExportBookResponse response;
      for (const Opening& opening : book) {
        *response.add_openings() = ToWire(opening);
        if (response.openings_size() == kBatch) writer->Write(std::exchange(response, {}));
      }
      writer->Write(response);
      return absl::OkStatus();
    });
  }

  grpc::Status GetRatings(Context* context, const v1::GetRatingsRequest* request,
                          v1::GetRatingsResponse* response) override {
    return AsReader(*context, [&](const Caller&) -> absl::Status {
      ASSIGN_OR_RETURN(*response, coordinator_.Ratings(*request));
      return absl::OkStatus();
    });
  }

  grpc::Status FindMissingFiles(Context* context, const v1::FindMissingFilesRequest* request,
                                v1::FindMissingFilesResponse* response) override {
    return AsAdmin(*context, [&] {
      for (const std::string& hash : request->sha256()) {
        if (!coordinator_.folder().files().Has(hash)) response->add_sha256(hash);
      }
      return absl::OkStatus();
    });
  }

  grpc::Status UploadFile(Context* context, grpc::ServerReader<v1::UploadFileRequest>* reader,
                          v1::UploadFileResponse* /*response*/) override {
    return AsAdmin(*context, [&]() -> absl::Status {
      v1::UploadFileRequest piece;
      if (!reader->Read(&piece)) return BadInput("the upload is empty");
      return ReceiveFile(coordinator_.folder().files(), piece, *reader, max_upload_bytes_);
    });
  }

  grpc::Status ExportFile(Context* context, const v1::ExportFileRequest* request,
                          grpc::ServerWriter<v1::ExportFileResponse>* writer) override {
    return AsAdmin(*context, [&] {
      return SendStoredFile(coordinator_.folder().files(), request->sha256(), *writer);
    });
  }

  grpc::Status ListWorkers(Context* context, const v1::ListWorkersRequest* /*request*/,
                           grpc::ServerWriter<v1::ListWorkersResponse>* writer) override {
    return AsReader(*context, [&](const Caller&) {
      constexpr int kBatch = 100;
      v1::ListWorkersResponse response;
      for (v1::Worker& worker : coordinator_.Workers()) {
        *response.add_workers() = std::move(worker);
        if (response.workers_size() == kBatch) writer->Write(std::exchange(response, {}));
      }
      writer->Write(response);
      return absl::OkStatus();
    });
  }

  grpc::Status QuarantineWorker(Context* context, const v1::QuarantineWorkerRequest* request,
                                v1::QuarantineWorkerResponse* /*response*/) override {
    return AsAdmin(*context, [&] { return coordinator_.PutInQuarantine(request->name()); });
  }

  grpc::Status ReleaseWorker(Context* context, const v1::ReleaseWorkerRequest* request,
                             v1::ReleaseWorkerResponse* /*response*/) override {
    return AsAdmin(*context, [&] { return coordinator_.Release(request->name()); });
  }

  grpc::Status IssueToken(Context* context, const v1::IssueTokenRequest* request,
                          v1::IssueTokenResponse* response) override {
    return AsAdmin(*context, [&]() -> absl::Status {
      *response = way_in_;
      ASSIGN_OR_RETURN(*response->mutable_secret(),
                       keyring_.Issue(request->name(), request->role()));
      return absl::OkStatus();
    });
  }

  grpc::Status ListTokens(Context* context, const v1::ListTokensRequest* /*request*/,
                          v1::ListTokensResponse* response) override {
    return AsAdmin(*context, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(const std::vector<v1::Token> tokens, keyring_.List());
      response->mutable_tokens()->Assign(tokens.begin(), tokens.end());
      return absl::OkStatus();
    });
  }

  grpc::Status RevokeToken(Context* context, const v1::RevokeTokenRequest* request,
                           v1::RevokeTokenResponse* /*response*/) override {
    return AsAdmin(*context, [&] { return keyring_.Revoke(request->name()); });
  }

 private:
  using Stub = v1::ControlService::Stub;

  grpc::Status AsAdmin(const Context& context, const std::function<absl::Status()>& body) {
    const absl::Status allowed = Authorize(context, keyring_, v1::ROLE_ADMIN).status();
    return ToGrpc(allowed.ok() ? body() : allowed);
  }

  grpc::Status AsReader(const Context& context,
                        const std::function<absl::Status(const Caller&)>& body) {
    const absl::StatusOr<Caller> caller = Authorize(context, keyring_, v1::ROLE_READER);
    return ToGrpc(caller.ok() ? body(*caller) : caller.status());
  }

  template <typename Response>
  absl::Status Fill(JobId id, Detail detail, Response& response) {
    ASSIGN_OR_RETURN(*response.mutable_job(), coordinator_.Describe(id, detail));
    return absl::OkStatus();
  }

  // Makes the change here, or else passes the call to the process that owns the job.
  template <typename Method, typename Request, typename Response>
  grpc::Status ChangeJob(const Context& context, Method method, const Request& request,
                         Response& response, const std::function<absl::Status()>& change) {
    return AsAdmin(context, [&]() -> absl::Status {
      absl::Status status = change();
      if (status.ok()) return Fill(request.id(), Detail::kResults, response);
      if (status.code() != JobManager::kOwnedElsewhere) return status;
      grpc::ClientContext call;
      ASSIGN_OR_RETURN(const auto channel, ReachOwner(request.id(), call));
      return At(fmt::format("the process that runs job {}", request.id()),
                FromGrpc((Stub(channel).*method)(&call, request, &response)));
    });
  }

  absl::StatusOr<std::shared_ptr<grpc::Channel>> ReachOwner(JobId id, grpc::ClientContext& call) {
    ASSIGN_OR_RETURN(const std::optional<std::string> found, jobs_.OwnerOf(id));
    const std::string owner = found.value_or("");
    if (!owner.starts_with("unix-abstract:")) {
      return absl::AbortedError(fmt::format("job {} is changing owners; try again", id));
    }
    ASSIGN_OR_RETURN(const std::string token, coordinator_.folder().AdminToken());
    call.set_deadline(std::chrono::system_clock::now() + 100s);
    AddToken(token, call);
    return OpenChannel({owner});
  }

  Coordinator& coordinator_;
  JobManager& jobs_ = coordinator_.jobs();
  Keyring& keyring_ = coordinator_.keyring();
  const uint64_t max_upload_bytes_;
  const v1::IssueTokenResponse way_in_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeControlService(Coordinator& coordinator,
                                                  uint64_t max_upload_bytes,
                                                  v1::IssueTokenResponse way_in) {
  return std::make_unique<ControlService>(coordinator, max_upload_bytes, std::move(way_in));
}

}  // namespace leitai
