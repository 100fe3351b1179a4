#include <deque>
#include <mutex>

#include "coordinator/service/services.h"
#include "leitai/v1/fleet.grpc.pb.h"
#include "proto/wire/channel.h"

namespace leitai {
namespace {

using WorkReactor = grpc::ServerBidiReactor<v1::WorkRequest, v1::WorkResponse>;

// One worker's stream. It keeps itself alive until gRPC is done with it, and the coordinator may
// hold it for longer.
class WorkStream final : public WorkReactor, public WorkerLink {
 public:
  static WorkReactor* Open(Coordinator& coordinator, const absl::Status& allowed) {
    auto stream = std::make_shared<WorkStream>(coordinator);
    stream->self_ = stream;
    if (allowed.ok()) {
      const std::lock_guard lock(stream->mutex_);
      stream->id_ = coordinator.Connect(stream);
    } else {
      stream->Close(allowed);
    }
    return stream.get();
  }

  explicit WorkStream(Coordinator& coordinator) : coordinator_(coordinator) {}

  void Send(v1::WorkResponse response) override {
    const std::lock_guard lock(mutex_);
    if (ending_) return;
    if (unsent_.size() >= kMostUnsent) return Close(absl::UnavailableError("it does not read"));
    unsent_.push_back(std::move(response));
    if (unsent_.size() == 1) StartWrite(&unsent_.front());
  }

  void ReadNext() override {
    const std::lock_guard lock(mutex_);
    if (!ending_) StartRead(&incoming_);
  }

  void Close(const absl::Status& cause) override {
    const std::lock_guard lock(mutex_);
    if (std::exchange(ending_, true)) return;
    coordinator_.Disconnect(id_);
    Finish(ToGrpc(cause));
  }

 private:
  static constexpr size_t kMostUnsent = 10'000;

  void OnReadDone(bool ok) override {
    if (!ok) return Close(absl::OkStatus());
    coordinator_.Receive(id_, std::move(incoming_));
  }

  void OnWriteDone(bool ok) override {
    const std::lock_guard lock(mutex_);
    unsent_.pop_front();
    if (!ok) return Close(absl::OkStatus());
    if (!ending_ && !unsent_.empty()) StartWrite(&unsent_.front());
  }

  void OnCancel() override { Close(absl::CancelledError()); }

  void OnDone() override { const std::shared_ptr<WorkStream> last = std::move(self_); }

  Coordinator& coordinator_;
  std::shared_ptr<WorkStream> self_;
  WorkerId id_ = 0;
  v1::WorkRequest incoming_;
  std::recursive_mutex mutex_;
  std::deque<v1::WorkResponse> unsent_;
  bool ending_ = false;
};

// Downloads block, and each has a thread. The streams of work, which are many, have none.
class FleetService final
    : public v1::FleetService::WithCallbackMethod_Work<v1::FleetService::Service> {
 public:
  explicit FleetService(Coordinator& coordinator) : coordinator_(coordinator) {}

  WorkReactor* Work(grpc::CallbackServerContext* context) override {
    return WorkStream::Open(coordinator_,
                            Authorize(*context, coordinator_.folder(), Role::kWorker));
  }

  grpc::Status DownloadFile(grpc::ServerContext* context, const v1::DownloadFileRequest* request,
                            grpc::ServerWriter<v1::DownloadFileResponse>* writer) override {
    const absl::Status allowed = Authorize(*context, coordinator_.folder(), Role::kWorker);
    if (!allowed.ok()) return ToGrpc(allowed);
    v1::DownloadFileResponse piece;
    return ToGrpc(
        coordinator_.folder().files().Read(request->sha256(), [&](std::string_view chunk) {
          piece.mutable_content()->assign(chunk);
          return writer->Write(piece) ? absl::OkStatus() : absl::CancelledError();
        }));
  }

 private:
  Coordinator& coordinator_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeFleetService(Coordinator& coordinator) {
  return std::make_unique<FleetService>(coordinator);
}

}  // namespace leitai
