#include "cli/client/control_client.h"

#include <condition_variable>
#include <thread>

#include "base/files.h"
#include "cli/client/interrupt.h"
#include "leitai/v1/control.grpc.pb.h"
#include "proto/wire/channel.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

constexpr Duration kConnectPatience = 3s;
constexpr Duration kReplyPatience = 120s;

// One call, which is cancelled on Ctrl-C or when a reply is overdue.
class Call {
 public:
  explicit Call(const std::string& token)
      : guard_([this](const std::stop_token& stop) { Guard(stop); }) {
    AddToken(token, context_);
  }

  grpc::ClientContext* context() { return &context_; }

  // Only the time within `step` counts against the coordinator.
  template <typename Step>
  auto Await(Step step) {
    ticks_left_ = kReplyPatience / kTick;
    auto result = step();
    ticks_left_ = INT64_MAX;
    return result;
  }

  absl::Status Conclude(const grpc::Status& status) const {
    if (status.ok()) return absl::OkStatus();
    if (Interrupted()) return absl::CancelledError("interrupted");
    if (status.error_code() == grpc::CANCELLED) return absl::UnavailableError("it does not answer");
    return FromGrpc(status);
  }

 private:
  static constexpr Duration kTick = 20ms;

  // Ticks, unlike the clock, stand still while we are suspended.
  void Guard(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any never;
    while (!never.wait_for(lock, stop, kTick, [&] { return stop.stop_requested(); })) {
      if ((Interrupted() && !began_interrupted_) || --ticks_left_ < 0) context_.TryCancel();
    }
  }

  grpc::ClientContext context_;
  // A call made to clear up after Ctrl-C must not be cancelled by it.
  const bool began_interrupted_ = Interrupted();
  std::atomic<int64_t> ticks_left_ = INT64_MAX;
  std::jthread guard_;
};

class GrpcControlClient final : public ControlClient {
 public:
  GrpcControlClient(std::string address, std::string token)
      : address_(std::move(address)), token_(std::move(token)) {}

  absl::StatusOr<v1::Job> Submit(const Submission& submission) override {
    RETURN_IF_ERROR(Reach());
    Call call(token_);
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

  absl::StatusOr<v1::Job> Get(uint64_t id) override { return Ask(&Stub::GetJob, id); }
  absl::StatusOr<v1::Job> Resume(uint64_t id) override { return Ask(&Stub::ResumeJob, id); }
  absl::StatusOr<v1::Job> Cancel(uint64_t id) override { return Ask(&Stub::CancelJob, id); }

  absl::Status Watch(uint64_t id,
                     const std::function<absl::Status(const v1::Job&)>& visit) override {
    v1::WatchJobRequest request;
    request.set_id(id);
    return Stream(&Stub::WatchJob, request,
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
                              uint64_t id) {
    RETURN_IF_ERROR(Reach());
    Call call(token_);
    Request request;
    request.set_id(id);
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
    Call call(token_);
    const auto reader = call.Await([&] { return (*stub_.*method)(call.context(), request); });
    absl::Status status;
    for (Response response; status.ok() && call.Await([&] { return reader->Read(&response); });) {
      status = Interrupted() ? absl::CancelledError("interrupted") : visit(response);
    }
    if (!status.ok()) call.context()->TryCancel();
    const absl::Status ending = call.Conclude(reader->Finish());
    return status.ok() ? Explain(ending) : status;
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
