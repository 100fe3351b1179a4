#include "cli/client/control_client.h"

#include <thread>

#include "base/files.h"
#include "cli/client/interrupt.h"
#include "leitai/v1/control.grpc.pb.h"
#include "proto/wire/call.h"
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

class GrpcControlClient final : public ControlClient {
 public:
  GrpcControlClient(std::string address, std::string token)
      : address_(std::move(address)), token_(std::move(token)) {}

  absl::StatusOr<v1::Job> Submit(const Submission& submission) override {
    RETURN_IF_ERROR(Reach());
    Call call(token_, &Interrupted());
    v1::SubmitJobResponse response;
    const auto writer = stub_->SubmitJob(call.context(), &response);
    v1::SubmitJobRequest part;
    *part.mutable_spec() = submission.spec;
    part.mutable_warnings()->Assign(submission.warnings.begin(), submission.warnings.end());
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

  absl::StatusOr<std::vector<v1::Job>> List() override {
    std::vector<v1::Job> jobs;
    RETURN_IF_ERROR(Stream(&Stub::ListJobs, v1::ListJobsRequest(), [&](const auto& response) {
      jobs.push_back(response.job());
      return absl::OkStatus();
    }));
    return jobs;
  }

  absl::StatusOr<v1::Job> Get(uint64_t id) override {
    return Ask(&Stub::GetJob, About<v1::GetJobRequest>(id));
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

  absl::Status Upload(const std::string& sha256, const std::filesystem::path& path) override {
    RETURN_IF_ERROR(Reach());
    Call question(token_, &Interrupted());
    v1::FindMissingFilesRequest wanted;
    wanted.add_sha256(sha256);
    v1::FindMissingFilesResponse missing;
    RETURN_IF_ERROR(Explain(question.Conclude(question.Await(
        [&] { return stub_->FindMissingFiles(question.context(), wanted, &missing); }))));
    if (missing.sha256().empty()) return absl::OkStatus();

    Call call(token_, &Interrupted());
    v1::UploadFileResponse response;
    const auto writer = stub_->UploadFile(call.context(), &response);
    v1::UploadFileRequest piece;
    piece.set_sha256(sha256);
    const auto send = [&](std::string_view chunk) {
      piece.mutable_content()->assign(chunk);
      return call.Await([&] { return writer->Write(piece); }) ? absl::OkStatus()
                                                              : absl::CancelledError();
    };
    // If the file cannot be read to its end, the coordinator finds its hash wrong.
    if (send("").ok()) ReadChunks(path, send).IgnoreError();
    writer->WritesDone();
    return At(path.string(), Explain(call.Conclude(call.Await([&] { return writer->Finish(); }))));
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

  // Waits a little, since a coordinator may be starting.
  absl::Status Reach() {
    for (const TimePoint deadline = Now() + kConnectPatience; !stub_;) {
      const std::shared_ptr<grpc::Channel> channel = OpenChannel(address_);
      const auto settled = std::chrono::system_clock::now() + kConnectPatience;
      grpc_connectivity_state state = channel->GetState(true);
      while ((state == GRPC_CHANNEL_IDLE || state == GRPC_CHANNEL_CONNECTING) &&
             channel->WaitForStateChange(state, settled)) {
        state = channel->GetState(true);
      }
      if (state == GRPC_CHANNEL_READY) {
        stub_ = std::make_unique<Stub>(channel);
      } else if (Now() >= deadline || Interrupted()) {
        return absl::UnavailableError(fmt::format("no coordinator answers at {}", address_));
      } else {
        std::this_thread::sleep_for(100ms);
      }
    }
    return absl::OkStatus();
  }

  absl::Status Explain(const absl::Status& status) {
    if (!absl::IsUnavailable(status)) return status;
    stub_.reset();
    return At(fmt::format("lost the coordinator at {}", address_), status);
  }

  template <typename Request, typename Response>
  absl::StatusOr<v1::Job> Ask(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                           Response*),
                              const Request& request) {
    RETURN_IF_ERROR(Reach());
    Call call(token_, &Interrupted());
    Response response;
    RETURN_IF_ERROR(Explain(call.Conclude(
        call.Await([&] { return (*stub_.*method)(call.context(), request, &response); }))));
    return response.job();
  }

  template <typename Request, typename Response, typename Visitor>
  absl::Status Stream(std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(
                          grpc::ClientContext*, const Request&),
                      const Request& request, Visitor visit) {
    RETURN_IF_ERROR(Reach());
    Call call(token_, &Interrupted());
    return Explain(
        call.ReadStream([&] { return (*stub_.*method)(call.context(), request); }, visit));
  }

  const std::string address_;
  const std::string token_;
  std::unique_ptr<Stub> stub_;
};

}  // namespace

std::unique_ptr<ControlClient> ControlClient::Connect(const std::string& address,
                                                      const std::string& token) {
  return std::make_unique<GrpcControlClient>(address, token);
}

}  // namespace leitai
