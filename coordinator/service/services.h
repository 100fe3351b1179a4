// The two gRPC services. Each checks the caller's token and hands on to the coordinator.
#pragma once

#include <memory>

#include <grpcpp/impl/service_type.h>
#include <grpcpp/server_context.h>

#include "coordinator/core/coordinator.h"

namespace leitai {

std::unique_ptr<grpc::Service> MakeControlService(Coordinator& coordinator);
std::unique_ptr<grpc::Service> MakeFleetService(Coordinator& coordinator);

enum class Role : uint8_t { kWorker, kAdmin };

// The admin token serves for a worker too.
absl::Status Authorize(const grpc::ServerContextBase& context, const DataFolder& folder,
                       Role needed);

}  // namespace leitai
