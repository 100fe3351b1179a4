#include <list>
#include <memory>
#include <semaphore>
#include <utility>

#include <absl/strings/str_replace.h>

#include "base/mutex.h"
#include "base/status.h"
#include "coordinator/core/coordinator.h"
#include "coordinator/core/roster.h"
#include "coordinator/scheduler/scheduler.h"
#include "coordinator/service/file_streams.h"
#include "coordinator/service/services.h"
#include "coordinator/store/keyring.h"
#include "leitai/v1/admin.pb.h"
#include "leitai/v1/fleet.grpc.pb.h"
#include "leitai/v1/fleet.pb.h"
#include "proto/channel/channel.h"

namespace leitai {
namespace {

// Requests wait their turn as bytes, which take a third of the memory.
using WorkReactor = grpc::ServerBidiReactor<grpc::ByteBuffer, grpc::ByteBuffer>;

// One worker's stream. It keeps itself alive until gRPC is done with it, and the coordinator may
// hold it for longer.
class WorkStream final : public WorkReactor, public WorkerLink {
 public:
  static WorkReactor* Open(Coordinator& coordinator, const grpc::CallbackServerContext& context) {
    auto stream = std::make_shared<WorkStream>(coordinator, context.peer());
    stream->self_ = stream;
    absl::StatusOr<Caller> caller = Authorize(context, coordinator.keyring(), v1::ROLE_WORKER);
    if (caller.ok()) {
      const MutexLock lock(stream->mutex_);
      stream->caller_ = *std::move(caller);
      stream->id_ = coordinator.Connect(stream);
    } else {
      stream->Close(caller.status());
    }
    return stream.get();
  }

  WorkStream(Coordinator& coordinator, std::string peer)
      : coordinator_(coordinator), peer_(std::move(peer)) {}

  absl::Status CheckToken() override { return coordinator_.keyring().Recheck(caller_); }

  void Describe(v1::Worker& worker) const override {
    // gRPC writes "ipv6:%5B::1%5D:80".
    const std::string address = peer_.starts_with("ipv") ? peer_.substr(peer_.find(':') + 1) : "";
    worker.set_address(absl::StrReplaceAll(address, {{"%5B", "["}, {"%5D", "]"}}));
    worker.set_token_name(caller_.token_name);
  }

  void Send(v1::WorkResponse response) override {
    const MutexLock lock(mutex_);
    if (ending_) return;
    if (unsent_.size() >= kMaxUnsent) return Close(absl::UnavailableError("it does not read"));
    const grpc::Slice bytes(response.SerializeAsString());
    unsent_.emplace_back(&bytes, 1);
    if (unsent_.size() == 1) StartWrite(&unsent_.front());
  }

  void ReadNext() override {
    const MutexLock lock(mutex_);
    if (!ending_) StartRead(&incoming_);
  }

  void Close(const absl::Status& cause) override {
    const MutexLock lock(mutex_);
    if (std::exchange(ending_, true)) return;
    coordinator_.Disconnect(id_);
    Finish(ToGrpc(cause));
  }

 private:
  static constexpr size_t kMaxUnsent = 10'000;

  void OnReadDone(bool ok) override {
    if (!ok) return Close(absl::OkStatus());
    std::vector<grpc::Slice> slices;
    if (!incoming_.Dump(&slices).ok()) return Close(BadInput("a request cannot be read"));
    std::string bytes;
    bytes.reserve(incoming_.Length());
    for (const grpc::Slice& slice : slices)
      bytes.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
    incoming_.Clear();
    coordinator_.Receive(id_, std::move(bytes));
  }

  void OnWriteDone(bool ok) override {
    const MutexLock lock(mutex_);
    unsent_.pop_front();
    if (!ok) return Close(absl::OkStatus());
    if (!ending_ && !unsent_.empty()) StartWrite(&unsent_.front());
  }

  void OnCancel() override { Close(absl::CancelledError()); }

  void OnDone() override { const std::shared_ptr<WorkStream> last = std::move(self_); }

  Coordinator& coordinator_;
  const std::string peer_;
  Caller caller_;
  std::shared_ptr<WorkStream> self_;
  WorkerId id_ = 0;
  grpc::ByteBuffer incoming_;
  RecursiveMutex mutex_;
  std::list<grpc::ByteBuffer> unsent_ ABSL_GUARDED_BY(mutex_);
  bool ending_ ABSL_GUARDED_BY(mutex_) = false;
};

// Transfers block, and each has a thread. The streams of work, which are many, have none.
class FleetService final
    : public v1::FleetService::WithRawCallbackMethod_Work<v1::FleetService::Service> {
 public:
  FleetService(Coordinator& coordinator, uint64_t max_upload_bytes)
      : coordinator_(coordinator), max_upload_bytes_(max_upload_bytes) {}

  WorkReactor* Work(grpc::CallbackServerContext* context) override {
    return WorkStream::Open(coordinator_, *context);
  }

  grpc::Status DownloadFile(grpc::ServerContext* context, const v1::DownloadFileRequest* request,
                            grpc::ServerWriter<v1::DownloadFileResponse>* writer) override {
    const absl::Status allowed =
        Authorize(*context, coordinator_.keyring(), v1::ROLE_WORKER).status();
    if (!allowed.ok()) return ToGrpc(allowed);
    if (!transfers_.try_acquire()) return {grpc::UNAVAILABLE, "too many files are on their way"};
    const absl::Status sent =
        SendStoredFile(coordinator_.folder().files(), request->sha256(), *writer);
    transfers_.release();
    return ToGrpc(sent);
  }

  grpc::Status UploadOutput(grpc::ServerContext* context,
                            grpc::ServerReader<v1::UploadOutputRequest>* reader,
                            v1::UploadOutputResponse* /*response*/) override {
    const absl::Status allowed =
        Authorize(*context, coordinator_.keyring(), v1::ROLE_WORKER).status();
    if (!allowed.ok()) return ToGrpc(allowed);
    if (!transfers_.try_acquire()) return {grpc::UNAVAILABLE, "too many files are on their way"};
    v1::UploadOutputRequest first;
    // After a restart, the job may not have been taken up yet.
    const absl::Status received =
        reader->Read(&first) && coordinator_.TakesOutput(first.job())
            ? ReceiveFile(coordinator_.folder().files(), first, *reader, max_upload_bytes_)
            : absl::UnavailableError("no running job takes this file");
    transfers_.release();
    return ToGrpc(received);
  }

 private:
  // The rest ask again, and so leave threads for users.
  static constexpr int kMaxTransfers = 128;

  Coordinator& coordinator_;
  const uint64_t max_upload_bytes_;
  std::counting_semaphore<> transfers_{kMaxTransfers};
};

}  // namespace

std::unique_ptr<grpc::Service> MakeFleetService(Coordinator& coordinator,
                                                uint64_t max_upload_bytes) {
  return std::make_unique<FleetService>(coordinator, max_upload_bytes);
}

}  // namespace leitai
