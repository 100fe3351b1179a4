#include "coordinator/service/services.h"
#include "leitai/v1/control.grpc.pb.h"
#include "proto/wire/channel.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

constexpr size_t kLargestSubmission = 512 * kMebibyte;
constexpr size_t kLargestSpec = kMebibyte;
constexpr Duration kWatchInterval = 200ms;

class ControlService final : public v1::ControlService::Service {
 public:
  explicit ControlService(Coordinator& coordinator) : coordinator_(coordinator) {}

  grpc::Status SubmitJob(grpc::ServerContext* context,
                         grpc::ServerReader<v1::SubmitJobRequest>* reader,
                         v1::SubmitJobResponse* response) override {
    return Serve(*context, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(Submission submission, ReadSubmission(*reader));
      // A stream also ends when its sender dies, with part of the book unsent.
      if (context->IsCancelled()) return absl::CancelledError();
      ASSIGN_OR_RETURN(const JobId id, coordinator_.Submit(std::move(submission)));
      return Fill(id, Detail::kProgress, *response);
    });
  }

  grpc::Status ListJobs(grpc::ServerContext* context, const v1::ListJobsRequest* /*request*/,
                        grpc::ServerWriter<v1::ListJobsResponse>* writer) override {
    return Serve(*context, [&]() -> absl::Status {
      ASSIGN_OR_RETURN(const std::vector<JobId> ids, coordinator_.JobIds());
      for (const JobId id : ids) {
        v1::ListJobsResponse response;
        RETURN_IF_ERROR(Fill(id, Detail::kProgress, response));
        if (!writer->Write(response)) break;
      }
      return absl::OkStatus();
    });
  }

  grpc::Status GetJob(grpc::ServerContext* context, const v1::GetJobRequest* request,
                      v1::GetJobResponse* response) override {
    return Serve(*context, [&] { return Fill(request->id(), Detail::kResults, *response); });
  }

  grpc::Status WatchJob(grpc::ServerContext* context, const v1::WatchJobRequest* request,
                        grpc::ServerWriter<v1::WatchJobResponse>* writer) override {
    return Serve(*context, [&]() -> absl::Status {
      v1::WatchJobResponse response;
      for (JobId id = request->id();; id = response.job().id()) {
        const uint64_t stops = coordinator_.stops();
        RETURN_IF_ERROR(Fill(id, Detail::kProgress, response));
        if (response.job().state() != v1::JOB_STATE_RUNNING) {
          RETURN_IF_ERROR(Fill(response.job().id(), Detail::kResults, response));
        }
        if (!writer->Write(response) || response.job().state() != v1::JOB_STATE_RUNNING) break;
        coordinator_.AwaitStop(stops, kWatchInterval);
      }
      return absl::OkStatus();
    });
  }

  grpc::Status ResumeJob(grpc::ServerContext* context, const v1::ResumeJobRequest* request,
                         v1::ResumeJobResponse* response) override {
    return Serve(*context, [&]() -> absl::Status {
      RETURN_IF_ERROR(coordinator_.Resume(request->id()));
      return Fill(request->id(), Detail::kProgress, *response);
    });
  }

  grpc::Status ExtendJob(grpc::ServerContext* context, const v1::ExtendJobRequest* request,
                         v1::ExtendJobResponse* response) override {
    return Serve(*context, [&]() -> absl::Status {
      RETURN_IF_ERROR(coordinator_.Extend(*request));
      return Fill(request->id(), Detail::kProgress, *response);
    });
  }

  grpc::Status FindMissingFiles(grpc::ServerContext* context,
                                const v1::FindMissingFilesRequest* request,
                                v1::FindMissingFilesResponse* response) override {
    return Serve(*context, [&] {
      for (const std::string& hash : request->sha256()) {
        if (!coordinator_.folder().files().Has(hash)) response->add_sha256(hash);
      }
      return absl::OkStatus();
    });
  }

  grpc::Status UploadFile(grpc::ServerContext* context,
                          grpc::ServerReader<v1::UploadFileRequest>* reader,
                          v1::UploadFileResponse* /*response*/) override {
    return Serve(*context, [&]() -> absl::Status {
      v1::UploadFileRequest piece;
      if (!reader->Read(&piece)) return BadInput("the upload is empty");
      return coordinator_.folder().files().Add(std::string(piece.sha256()),
                                               [&](const ChunkSink& sink) -> absl::Status {
                                                 do {
                                                   RETURN_IF_ERROR(sink(piece.content()));
                                                 } while (reader->Read(&piece));
                                                 return absl::OkStatus();
                                               });
    });
  }

  grpc::Status CancelJob(grpc::ServerContext* context, const v1::CancelJobRequest* request,
                         v1::CancelJobResponse* response) override {
    return Serve(*context, [&]() -> absl::Status {
      const absl::Status status = coordinator_.Cancel(request->id());
      if (status.code() == Coordinator::kOwnedElsewhere) {
        return AskOwner(&v1::ControlService::Stub::CancelJob, *request, *response);
      }
      RETURN_IF_ERROR(status);
      return Fill(request->id(), Detail::kResults, *response);
    });
  }

  grpc::Status ExportUnits(grpc::ServerContext* context, const v1::ExportUnitsRequest* request,
                           grpc::ServerWriter<v1::ExportUnitsResponse>* writer) override {
    return Serve(*context, [&] {
      return coordinator_.Export(*request, [&](const auto& batch) { return writer->Write(batch); });
    });
  }

 private:
  grpc::Status Serve(const grpc::ServerContext& context,
                     const std::function<absl::Status()>& body) {
    const absl::Status allowed = Authorize(context, coordinator_.folder(), Role::kAdmin);
    return ToGrpc(allowed.ok() ? body() : allowed);
  }

  template <typename Response>
  absl::Status Fill(JobId id, Detail detail, Response& response) {
    ASSIGN_OR_RETURN(*response.mutable_job(), coordinator_.Describe(id, detail));
    return absl::OkStatus();
  }

  // Passes a change to the process that owns the job.
  template <typename Method, typename Request, typename Response>
  absl::Status AskOwner(Method method, const Request& request, Response& response) {
    const std::string owner = coordinator_.folder().OwnerOf(request.id()).value_or("");
    if (!owner.starts_with("unix-abstract:")) {
      return absl::AbortedError(fmt::format("job {} is changing owners; try again", request.id()));
    }
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + 30s);
    AddToken(coordinator_.folder().admin_token(), context);
    v1::ControlService::Stub stub(OpenChannel(owner));
    return At(fmt::format("the process that runs job {}", request.id()),
              FromGrpc((stub.*method)(&context, request, &response)));
  }

  static absl::StatusOr<Submission> ReadSubmission(
      grpc::ServerReader<v1::SubmitJobRequest>& reader) {
    Submission submission;
    size_t bytes = 0;
    for (v1::SubmitJobRequest part; reader.Read(&part);) {
      bytes +=
          part.ByteSizeLong() + sizeof(Opening) * (part.openings_size() + part.warnings_size());
      if (bytes > kLargestSubmission || part.spec().ByteSizeLong() > kLargestSpec) {
        return BadInput("a job is limited to {} MiB, and with its book to {} MiB",
                        kLargestSpec / kMebibyte, kLargestSubmission / kMebibyte);
      }
      if (part.has_spec()) submission.spec = part.spec();
      for (const v1::Opening& opening : part.openings())
        submission.book.push_back(FromWire(opening));
      for (const std::string& warning : part.warnings()) submission.warnings.push_back(warning);
    }
    return submission;
  }

  Coordinator& coordinator_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeControlService(Coordinator& coordinator) {
  return std::make_unique<ControlService>(coordinator);
}

}  // namespace leitai
