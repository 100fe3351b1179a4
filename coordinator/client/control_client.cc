#include "coordinator/client/control_client.h"

#include <chrono>
#include <thread>
#include <utility>

#include "base/backoff.h"
#include "base/files.h"
#include "base/status.h"
#include "base/system/interrupt.h"
#include "base/system/sha256.h"
#include "base/time.h"
#include "engine/game/game.h"
#include "job/spec/submission.h"
#include "leitai/v1/control.grpc.pb.h"
#include "proto/channel/call.h"
#include "proto/channel/channel.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

constexpr Duration kConnectPatience = 3s;

template <typename Request>
Request About(uint64_t job) {
  Request request;
  request.set_id(job);
  return request;
}

template <typename Request>
Request Named(const std::string& name) {
  Request request;
  request.set_name(name);
  return request;
}

class GrpcControlClient final : public ControlClient {
 public:
  explicit GrpcControlClient(Endpoint endpoint) : endpoint_(std::move(endpoint)) {}

  absl::StatusOr<v1::Job> Submit(const Submission& submission) override {
    RETURN_IF_ERROR(Reach());
    const std::string id = submission.request_id.empty() ? SecretText() : submission.request_id;
    absl::StatusOr<v1::Job> job = SubmitOnce(submission, id);
    Backoff backoff;
    for (const TimePoint deadline = Now() + kRestartPatience;
         absl::IsUnavailable(job.status()) && Now() < deadline && !Interrupted();) {
      backoff.Wait(&Interrupted());
      job = SubmitOnce(submission, id);
    }
    return job;
  }

  absl::StatusOr<v1::GetRatingsResponse> Ratings(const v1::GetRatingsRequest& request) override {
    return Unary(&Stub::GetRatings, request);
  }

  absl::StatusOr<std::vector<v1::Job>> List(const v1::JobFilter& filter,
                                            bool with_reports) override {
    v1::ListJobsRequest request;
    *request.mutable_filter() = filter;
    request.set_with_reports(with_reports);
    std::vector<v1::Job> jobs;
    RETURN_IF_ERROR(Stream(&Stub::ListJobs, request, [&](const auto& response) {
      jobs.push_back(response.job());
      return absl::OkStatus();
    }));
    return jobs;
  }

  absl::StatusOr<v1::Job> Get(uint64_t id) override {
    return Ask(&Stub::GetJob, About<v1::GetJobRequest>(id));
  }
  absl::StatusOr<std::vector<Opening>> Book(uint64_t id) override {
    std::vector<Opening> book;
    RETURN_IF_ERROR(
        Stream(&Stub::ExportBook, About<v1::ExportBookRequest>(id), [&](const auto& response) {
          for (const v1::Opening& opening : response.openings()) book.push_back(FromWire(opening));
          return absl::OkStatus();
        }));
    return book;
  }

  absl::StatusOr<v1::Job> GetWithEnvironment(uint64_t id) override {
    auto request = About<v1::GetJobRequest>(id);
    request.set_show_environment(true);
    return Ask(&Stub::GetJob, request);
  }
  absl::StatusOr<v1::Job> Resume(uint64_t id) override {
    return Ask(&Stub::ResumeJob, About<v1::ResumeJobRequest>(id));
  }
  absl::StatusOr<v1::Job> Cancel(uint64_t id) override {
    return Ask(&Stub::CancelJob, About<v1::CancelJobRequest>(id));
  }

  absl::StatusOr<v1::Job> Extend(const v1::ExtendJobRequest& request) override {
    return Ask(&Stub::ExtendJob, request);
  }

  absl::StatusOr<v1::Job> Pause(uint64_t id) override {
    return Ask(&Stub::PauseJob, About<v1::PauseJobRequest>(id));
  }
  absl::StatusOr<v1::Job> Update(const v1::UpdateJobRequest& request) override {
    return Ask(&Stub::UpdateJob, request);
  }
  absl::StatusOr<v1::Job> Discard(uint64_t id, const std::string& worker) override {
    auto request = About<v1::DiscardGamesRequest>(id);
    request.set_worker(worker);
    return Ask(&Stub::DiscardGames, request);
  }
  absl::Status Delete(uint64_t id) override {
    return Unary(&Stub::DeleteJob, About<v1::DeleteJobRequest>(id)).status();
  }

  absl::StatusOr<std::vector<v1::Worker>> Workers() override {
    std::vector<v1::Worker> workers;
    RETURN_IF_ERROR(Stream(&Stub::ListWorkers, v1::ListWorkersRequest(), [&](const auto& response) {
      workers.insert(workers.end(), response.workers().begin(), response.workers().end());
      return absl::OkStatus();
    }));
    return workers;
  }
  absl::Status Quarantine(const std::string& worker) override {
    return Unary(&Stub::QuarantineWorker, Named<v1::QuarantineWorkerRequest>(worker)).status();
  }
  absl::Status Release(const std::string& worker) override {
    return Unary(&Stub::ReleaseWorker, Named<v1::ReleaseWorkerRequest>(worker)).status();
  }

  absl::StatusOr<v1::IssueTokenResponse> IssueToken(const std::string& name,
                                                    v1::Role role) override {
    auto request = Named<v1::IssueTokenRequest>(name);
    request.set_role(role);
    return Unary(&Stub::IssueToken, request);
  }
  absl::StatusOr<v1::ListTokensResponse> Tokens() override {
    return Unary(&Stub::ListTokens, v1::ListTokensRequest());
  }
  absl::Status RevokeToken(const std::string& name) override {
    return Unary(&Stub::RevokeToken, Named<v1::RevokeTokenRequest>(name)).status();
  }

  absl::Status Upload(const std::string& sha256, const std::filesystem::path& path) override {
    v1::FindMissingFilesRequest wanted;
    wanted.add_sha256(sha256);
    ASSIGN_OR_RETURN(const auto missing, Unary(&Stub::FindMissingFiles, wanted));
    if (missing.sha256().empty()) return absl::OkStatus();

    Call call(endpoint_.token, &Interrupted());
    v1::UploadFileResponse response;
    v1::UploadFileRequest first;
    first.set_sha256(sha256);
    return At(path.string(),
              Explain(call.WriteFile(*stub_->UploadFile(call.context(), &response), first, path)));
  }

  absl::Status Download(const std::string& sha256, const ChunkSink& sink) override {
    v1::ExportFileRequest request;
    request.set_sha256(sha256);
    return Stream(&Stub::ExportFile, request,
                  [&](const auto& piece) { return sink(piece.content()); });
  }

  absl::Status Watch(uint64_t id,
                     const std::function<absl::Status(const v1::Job&)>& visit) override {
    return Stream(&Stub::WatchJob, About<v1::WatchJobRequest>(id),
                  [&](const auto& response) { return visit(response.job()); });
  }

  absl::Status Export(const v1::ExportUnitsRequest& request,
                      const std::function<absl::Status(const v1::StoredUnit&)>& visit) override {
    return Stream(&Stub::ExportUnits, request, [&](const auto& response) -> absl::Status {
      for (const v1::StoredUnit& unit : response.units()) RETURN_IF_ERROR(visit(unit));
      return absl::OkStatus();
    });
  }

 private:
  using Stub = v1::ControlService::Stub;

  absl::StatusOr<v1::Job> SubmitOnce(const Submission& submission, const std::string& request_id) {
    RETURN_IF_ERROR(Reach());
    Call call(endpoint_.token, &Interrupted());
    v1::SubmitJobResponse response;
    const auto writer = stub_->SubmitJob(call.context(), &response);
    v1::SubmitJobRequest part;
    *part.mutable_spec() = submission.spec;
    part.set_request_id(request_id);
    part.mutable_remarks()->Assign(submission.remarks.begin(), submission.remarks.end());
    const auto send = [&] {
      return call.Await([&] { return writer->Write(std::exchange(part, {})); });
    };
    size_t bytes = 0;
    for (const Opening& opening : submission.book) {
      *part.add_openings() = ToWire(opening);
      bytes += opening.fen.size() + opening.moves.size();
      if (bytes < kMebibyte) continue;
      bytes = 0;
      if (!send()) break;
    }
    if (send()) writer->WritesDone();
    RETURN_IF_ERROR(Explain(call.Conclude(call.Await([&] { return writer->Finish(); }))));
    return response.job();
  }

  // Waits a little, since a coordinator may be starting.
  absl::Status Reach() {
    for (const TimePoint deadline = Now() + kConnectPatience; !stub_;) {
      const std::shared_ptr<grpc::Channel> channel = OpenChannel(endpoint_);
      const auto settled = std::chrono::system_clock::now() + kConnectPatience;
      grpc_connectivity_state state = channel->GetState(true);
      while ((state == GRPC_CHANNEL_IDLE || state == GRPC_CHANNEL_CONNECTING) &&
             channel->WaitForStateChange(state, settled)) {
        state = channel->GetState(true);
      }
      if (state == GRPC_CHANNEL_READY) {
        stub_ = std::make_unique<Stub>(channel);
      } else if (Now() >= deadline || Interrupted()) {
        return absl::UnavailableError(fmt::format("no coordinator answers at {}; {}",
                                                  endpoint_.address, ConnectionAdvice(endpoint_)));
      } else {
        std::this_thread::sleep_for(100ms);
      }
    }
    return absl::OkStatus();
  }

  absl::Status Explain(const absl::Status& status) {
    if (absl::IsUnimplemented(status)) {
      return Broken(
          "the server at {} does not know this call of Leitai {}; it is older, or no coordinator",
          endpoint_.address, LeitaiVersion());
    }
    if (!absl::IsUnavailable(status)) return status;
    stub_.reset();
    return At(fmt::format("lost the coordinator at {}", endpoint_.address), status);
  }

  template <typename Request, typename Response>
  absl::StatusOr<Response> Unary(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                              Response*),
                                 const Request& request) {
    RETURN_IF_ERROR(Reach());
    Call call(endpoint_.token, &Interrupted());
    Response response;
    RETURN_IF_ERROR(Explain(call.Conclude(
        call.Await([&] { return (*stub_.*method)(call.context(), request, &response); }))));
    return response;
  }

  template <typename Method, typename Request>
  absl::StatusOr<v1::Job> Ask(Method method, const Request& request) {
    ASSIGN_OR_RETURN(const auto response, Unary(method, request));
    return response.job();
  }

  template <typename Request, typename Response, typename Visitor>
  absl::Status Stream(std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(
                          grpc::ClientContext*, const Request&),
                      const Request& request, Visitor visit) {
    RETURN_IF_ERROR(Reach());
    Call call(endpoint_.token, &Interrupted());
    return Explain(
        call.ReadStream([&] { return (*stub_.*method)(call.context(), request); }, visit));
  }

  const Endpoint endpoint_;
  std::unique_ptr<Stub> stub_;
};

}  // namespace

std::unique_ptr<ControlClient> ControlClient::Connect(Endpoint endpoint) {
  return std::make_unique<GrpcControlClient>(std::move(endpoint));
}

}  // namespace leitai
