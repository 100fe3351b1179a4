// gRPC, set up the one way that Leitai uses it.
#pragma once

#include <memory>
#include <string>

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include "base/status.h"
#include "proto/wire/endpoint.h"

namespace leitai {

inline constexpr int kMaxMessageBytes = 16 << 20;

// Call it before starting a server. OpenChannel calls it too.
void PrepareGrpc();

std::shared_ptr<grpc::Channel> OpenChannel(const Endpoint& endpoint);

// What to check when nothing answers there.
std::string ConnectionAdvice(const Endpoint& endpoint);

void AddToken(const std::string& token, grpc::ClientContext& context);

grpc::Status ToGrpc(const absl::Status& status);
absl::Status FromGrpc(const grpc::Status& status);

}  // namespace leitai
