#include "worker/agent/transfer.h"

#include <utility>

#include "base/backoff.h"
#include "base/system/log.h"
#include "leitai/v1/fleet.grpc.pb.h"
#include "proto/channel/call.h"

namespace leitai {

FileFetcher CoordinatorFiles(const WorkerOptions& options) {
  return [&options](const std::string& sha256, const ChunkSink& sink,
                    const std::atomic<bool>* stop) {
    v1::FleetService::Stub stub(OpenChannel(options.coordinator));
    Call call(options.coordinator.token, stop);
    v1::DownloadFileRequest request;
    request.set_sha256(sha256);
    absl::Status written;
    const absl::Status status = call.ReadStream(
        [&] { return stub.DownloadFile(call.context(), request); },
        [&](const v1::DownloadFileResponse& piece) { return written = sink(piece.content()); });
    RETURN_IF_ERROR(written);
    // The coordinator has no thread to spare.
    return absl::IsResourceExhausted(status) ? absl::UnavailableError(status.message()) : status;
  };
}

absl::Status UploadOutput(const WorkerOptions& options, uint64_t job, const std::string& sha256,
                          const std::filesystem::path& path, const std::atomic<bool>& stop) {
  bool has_warned = false;
  for (Backoff backoff; !stop; backoff.Wait(&stop)) {
    v1::FleetService::Stub stub(OpenChannel(options.coordinator));
    Call call(options.coordinator.token, &stop);
    v1::UploadOutputRequest first;
    first.set_job(job);
    first.set_sha256(sha256);
    v1::UploadOutputResponse response;
    absl::Status status =
        call.WriteFile(*stub.UploadOutput(call.context(), &response), first, path);
    if (!absl::IsUnavailable(status) && !IsShortage(status)) return status;
    if (!std::exchange(has_warned, true)) {
      LogWarning({"upload_delayed"}, "the coordinator cannot take a job's file yet: {}",
                 MessageOf(status));
    }
  }
  return absl::CancelledError();
}

}  // namespace leitai
