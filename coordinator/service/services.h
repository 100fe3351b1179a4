// The two gRPC services. Each checks the caller's token and hands on to the coordinator.
#pragma once

#include <cstdint>
#include <memory>

#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>

#include "base/status.h"
#include "coordinator/core/coordinator.h"
#include "coordinator/store/keyring.h"
#include "leitai/v1/admin.pb.h"

namespace leitai {

// `way_in` has the address that goes with each new token.
std::unique_ptr<grpc::Service> MakeControlService(Coordinator& coordinator,
                                                  uint64_t max_upload_bytes,
                                                  v1::IssueTokenResponse way_in);
std::unique_ptr<grpc::Service> MakeFleetService(Coordinator& coordinator,
                                                uint64_t max_upload_bytes);

absl::StatusOr<Caller> Authorize(const grpc::ServerContextBase& context, Keyring& keyring,
                                 v1::Role needed);

}  // namespace leitai
