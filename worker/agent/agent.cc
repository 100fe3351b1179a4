#include "worker/agent/agent.h"

#include <thread>
#include <vector>

#include "base/log.h"
#include "base/sha256.h"
#include "leitai/v1/fleet.grpc.pb.h"
#include "proto/wire/channel.h"
#include "proto/wire/convert.h"
#include "worker/agent/download.h"
#include "worker/agent/slot.h"

namespace leitai {
namespace {

constexpr Duration kPollInterval = 10ms;
constexpr Duration kShortestBackoff = 100ms;
constexpr Duration kLongestBackoff = 5s;
// How long a stopping worker waits for its last results to be acknowledged.
constexpr Duration kFarewellPatience = 1s;

// One connection to the coordinator. A thread reads and a thread writes, and either may block, so
// the caller's thread keeps the deadlines.
class Connection {
 public:
  Connection(const WorkerOptions& options, WorkQueue& queue) : options_(options), queue_(queue) {
    AddToken(options.token, context_);
  }

  // Returns when the stream has ended.
  absl::Status Run(const std::atomic<bool>& stop) {
    absl::Status status;
    std::jthread talker([&] {
      status = Talk();
      ended_ = true;
    });
    std::optional<TimePoint> farewell;
    for (TimePoint last_look = Now(); !ended_; std::this_thread::sleep_for(kPollInterval)) {
      const TimePoint now = Now();
      // We may have been suspended, with the coordinator's messages waiting to be read.
      if (now - std::exchange(last_look, now) > 1s) last_heard_ = now;
      if (stop && !farewell) {
        farewell = now + kFarewellPatience;
        queue_.Close();
      }
      const bool leaving = farewell && (now > *farewell || !welcomed_);
      if (leaving || now - last_heard_.load() > silence_limit_.load()) context_.TryCancel();
    }
    talker.join();
    return absl::IsCancelled(status) ? absl::UnavailableError("it has fallen silent") : status;
  }

  bool welcomed() const { return welcomed_; }

 private:
  using Stream = grpc::ClientReaderWriter<v1::WorkRequest, v1::WorkResponse>;

  absl::Status Talk() {
    v1::FleetService::Stub stub(OpenChannel(options_.coordinator));
    const std::unique_ptr<Stream> stream = stub.Work(&context_);
    std::jthread writer([&](const std::stop_token& stop) { Write(*stream, stop); });
    for (v1::WorkResponse response; stream->Read(&response);) {
      last_heard_ = Now();
      if (response.has_silence_limit()) {
        silence_limit_ = std::max<Duration>(FromWire(response.silence_limit()), 100ms);
        welcomed_ = true;
        LogInfo("connected to {}", options_.coordinator);
        queue_.WakeSender();
      }
      queue_.Apply(response);
      if (queue_.closed()) queue_.WakeSender();
    }
    writer.request_stop();
    queue_.WakeSender();
    writer.join();
    return FromGrpc(stream->Finish());
  }

  void Write(Stream& stream, const std::stop_token& stop) {
    v1::WorkRequest request;
    v1::Hello& hello = *request.mutable_hello();
    hello.set_protocol_version(kProtocolVersion);
    hello.set_name(options_.name);
    hello.set_slots(options_.slots);
    queue_.BeginStream(hello);
    while (stream.Write(request) && !stop.stop_requested()) {
      if (queue_.closed() && queue_.settled()) {
        stream.WritesDone();
        return;
      }
      request = queue_.TakeOutgoing(Now() + silence_limit_.load() / 4);
    }
  }

  const WorkerOptions& options_;
  WorkQueue& queue_;
  grpc::ClientContext context_;
  std::atomic<TimePoint> last_heard_ = Now();
  std::atomic<Duration> silence_limit_{20s};
  std::atomic<bool> welcomed_ = false;
  std::atomic<bool> ended_ = false;
};

bool IsRefusal(const absl::Status& status) {
  return absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status) ||
         absl::IsFailedPrecondition(status) || absl::IsInvalidArgument(status) ||
         absl::IsUnimplemented(status);
}

absl::Status StayConnected(const WorkerOptions& options, WorkQueue& queue,
                           const std::atomic<bool>& stop) {
  Random jitter(SecretNumber());
  for (Duration backoff = kShortestBackoff; !stop;
       backoff = std::min(2 * backoff, kLongestBackoff)) {
    Connection connection(options, queue);
    const absl::Status status = connection.Run(stop);
    if (stop) break;
    if (IsRefusal(status))
      return Broken("{} refuses this worker: {}", options.coordinator, MessageOf(status));
    // A record that the coordinator refused would be refused again, without end.
    if (absl::IsDataLoss(status)) return Broken("{}", MessageOf(status));
    if (connection.welcomed()) backoff = kShortestBackoff;
    if (backoff == kShortestBackoff) {
      LogWarning("no coordinator at {}, and trying again: {}", options.coordinator,
                 MessageOf(status));
    }
    const TimePoint retry = Now() + FromSeconds(Seconds(backoff) * (1 + jitter.Fraction()) / 2);
    while (!stop && Now() < retry) std::this_thread::sleep_for(kPollInterval);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status RunWorker(const WorkerOptions& options, const std::atomic<bool>& stop) {
  Pulse pulse;
  WorkQueue queue(options.slots);
  ProgramCache programs(options.cache_folder, options.cache_bytes, CoordinatorFiles(options));
  const Workplace workplace{options, queue, pulse, programs};
  std::vector<std::jthread> threads;
  threads.emplace_back([&] { RunPreparer(workplace); });
  for (int slot = 0; slot < options.slots; ++slot) {
    threads.emplace_back([&, slot] { RunSlot(slot, workplace); });
  }
  absl::Status status = StayConnected(options, queue, stop);
  queue.Close();
  return status;
}

}  // namespace leitai
