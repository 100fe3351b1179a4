// The two gRPC services. Each checks the caller's token and hands on to the coordinator.
#pragma once

#include <memory>

#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>

#include "coordinator/core/coordinator.h"

namespace leitai {

std::unique_ptr<grpc::Service> MakeControlService(Coordinator& coordinator,
                                                  uint64_t most_upload_bytes);
std::unique_ptr<grpc::Service> MakeFleetService(Coordinator& coordinator);

absl::StatusOr<Caller> Authorize(const grpc::ServerContextBase& context, Keyring& keyring,
                                 v1::Role needed);

}  // namespace leitai
