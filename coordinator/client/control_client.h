#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "base/time.h"
#include "engine/game/game.h"
#include "job/spec/job_reader.h"
#include "job/spec/submission.h"
#include "leitai/v1/control.pb.h"
#include "proto/wire/endpoint.h"

namespace leitai {

// How long to wait for a coordinator that may be restarting.
inline constexpr Duration kRestartPatience = 60s;

// The Control service, without gRPC in sight. Calls block, and fail with Unavailable if the
// coordinator is away or falls silent.
class ControlClient : public JobReader {
 public:
  static std::unique_ptr<ControlClient> Connect(Endpoint endpoint);

  // Tries again if the connection breaks, and still makes one job.
  virtual absl::StatusOr<v1::Job> Submit(const Submission& submission) = 0;
  virtual absl::StatusOr<std::vector<v1::Job>> List(const v1::JobFilter& filter,
                                                    bool with_reports) = 0;
  virtual absl::StatusOr<v1::GetRatingsResponse> Ratings(const v1::GetRatingsRequest& request) = 0;
  virtual absl::StatusOr<std::vector<Opening>> Book(uint64_t id) = 0;
  // With the values of its programs' variables. It takes an admin's token.
  virtual absl::StatusOr<v1::Job> GetWithEnvironment(uint64_t id) = 0;
  virtual absl::StatusOr<v1::Job> Resume(uint64_t id) = 0;
  virtual absl::StatusOr<v1::Job> Cancel(uint64_t id) = 0;
  virtual absl::StatusOr<v1::Job> Extend(const v1::ExtendJobRequest& request) = 0;
  virtual absl::StatusOr<v1::Job> Pause(uint64_t id) = 0;
  virtual absl::StatusOr<v1::Job> Update(const v1::UpdateJobRequest& request) = 0;
  virtual absl::StatusOr<v1::Job> Discard(uint64_t id, const std::string& worker) = 0;
  virtual absl::Status Delete(uint64_t id) = 0;

  virtual absl::StatusOr<std::vector<v1::Worker>> Workers() = 0;
  virtual absl::Status Quarantine(const std::string& worker) = 0;
  virtual absl::Status Release(const std::string& worker) = 0;

  // Gives the secret.
  virtual absl::StatusOr<v1::IssueTokenResponse> IssueToken(const std::string& name,
                                                            v1::Role role) = 0;
  virtual absl::StatusOr<v1::ListTokensResponse> Tokens() = 0;
  virtual absl::Status RevokeToken(const std::string& name) = 0;

  // Sends a file, unless the coordinator has it.
  virtual absl::Status Upload(const std::string& sha256, const std::filesystem::path& path) = 0;
  virtual absl::Status Download(const std::string& sha256, const ChunkSink& sink) = 0;

  // This and Export go on until the stream ends or `visit` fails, and fail with Cancelled on
  // Ctrl-C.
  virtual absl::Status Watch(uint64_t id,
                             const std::function<absl::Status(const v1::Job&)>& visit) = 0;
};

}  // namespace leitai
