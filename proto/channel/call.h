#pragma once

#include <atomic>
#include <filesystem>
#include <thread>

#include <grpcpp/support/sync_stream.h>

#include "base/files.h"
#include "base/pause.h"
#include "proto/channel/channel.h"

namespace leitai {

// One call to the coordinator, which is cancelled when `stop` is set or a reply is overdue.
class Call {
 public:
  // A call that is made after `stop` was set, to clear up, is not cancelled by it.
  Call(const std::string& token, const std::atomic<bool>* stop)
      : stop_(stop != nullptr && !*stop ? stop : nullptr) {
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

  // Cancelled if it was stopped, and Unavailable if it was overdue.
  absl::Status Conclude(const grpc::Status& status) const {
    if (status.ok()) return absl::OkStatus();
    if (stopped()) return absl::CancelledError("interrupted");
    if (status.error_code() == grpc::CANCELLED) return absl::UnavailableError("it does not answer");
    return FromGrpc(status);
  }

  // Hands each message of the stream that `open` gives to `visit`, until it ends or `visit` fails.
  template <typename Open, typename Visitor>
  absl::Status ReadStream(Open open, Visitor visit) {
    return Drain(Await(open), visit);
  }

  // Sends `piece` as it is, and then with each part of the file as its content. If the file cannot
  // be read to its end, the coordinator finds its hash wrong.
  template <typename Piece>
  absl::Status WriteFile(grpc::ClientWriter<Piece>& writer, Piece piece,
                         const std::filesystem::path& path) {
    const auto send = [&](std::string_view chunk) {
      piece.mutable_content()->assign(chunk);
      return Await([&] { return writer.Write(piece); }) ? absl::OkStatus() : absl::CancelledError();
    };
    if (send("").ok()) ReadChunks(path, send).IgnoreError();
    writer.WritesDone();
    return Conclude(Await([&] { return writer.Finish(); }));
  }

 private:
  static constexpr Duration kReplyPatience = 120s;
  static constexpr Duration kTick = 100ms;

  bool stopped() const { return stop_ != nullptr && *stop_; }

  template <typename Response, typename Visitor>
  absl::Status Drain(std::unique_ptr<grpc::ClientReader<Response>> reader, Visitor visit) {
    absl::Status status;
    for (Response response; status.ok() && Await([&] { return reader->Read(&response); });) {
      status = stopped() ? absl::CancelledError("interrupted") : visit(response);
    }
    if (!status.ok()) context_.TryCancel();
    status.Update(Conclude(reader->Finish()));
    return status;
  }

  // Ticks, unlike the clock, stand still while we are suspended.
  void Guard(const std::stop_token& end) {
    while (Pause(end, kTick)) {
      if (stopped() || --ticks_left_ < 0) context_.TryCancel();
    }
  }

  grpc::ClientContext context_;
  const std::atomic<bool>* const stop_;
  std::atomic<int64_t> ticks_left_ = INT64_MAX;
  std::jthread guard_{[this](const std::stop_token& end) { Guard(end); }};
};

}  // namespace leitai
