#include "worker/agent/agent.h"

#include <functional>
#include <future>
#include <thread>
#include <vector>

#include "base/backoff.h"
#include "base/pause.h"
#include "base/system/log.h"
#include "base/system/machine.h"
#include "leitai/v1/fleet.grpc.pb.h"
#include "proto/channel/channel.h"
#include "proto/wire/convert.h"
#include "worker/agent/transfer.h"
#include "worker/slots/slot.h"

namespace leitai {
namespace {

// Each look takes a core from a game for a moment.
constexpr Duration kPollInterval = 25ms;
constexpr Duration kStreamCheckInterval = 100ms;
// How long a worker that has stopped playing waits for its last results to be acknowledged.
constexpr Duration kFarewellPatience = 1s;

void LogResponse(const v1::WorkResponse& response) {
  if (!response.notice().empty())
    LogWarning({"notice"}, "the coordinator says: {}", response.notice());
  if (!IsLogged(LogLevel::kDetail)) return;
  for (const v1::LeaseId& id : response.acknowledged()) {
    LogText(LogLevel::kDetail, {.name = "acknowledged", .unit = id.unit(), .attempt = id.attempt()},
            fmt::format("attempt {} of unit {} is acknowledged", id.attempt(), id.unit()));
  }
}

// One connection to the coordinator. A thread reads and a thread writes, and either may block, so
// the caller's thread keeps the deadlines.
class Connection {
 public:
  Connection(const WorkerOptions& options, WorkQueue& queue) : options_(options), queue_(queue) {
    AddToken(options.coordinator.token, context_);
  }

  // Returns when the stream has ended, as it does soon after `over` is set.
  absl::Status Run(const std::atomic<bool>& over) {
    std::future<absl::Status> talk = std::async(std::launch::async, [this] { return Talk(); });
    for (TimePoint last_look = Now();
         talk.wait_for(kStreamCheckInterval) != std::future_status::ready;) {
      const TimePoint now = Now();
      // We may have been suspended, with the coordinator's messages waiting to be read.
      if (now - std::exchange(last_look, now) > 1s) last_heard_ = now;
      if (over || (!welcomed_ && queue_.has_nothing_to_deliver()) ||
          now - last_heard_.load() > silence_limit_.load()) {
        context_.TryCancel();
      }
    }
    const absl::Status status = talk.get();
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
        LogInfo({"connected"}, "connected to {}", options_.coordinator.address);
        queue_.WakeSender();
      }
      LogResponse(response);
      queue_.Apply(response);
      if (queue_.has_nothing_to_deliver()) queue_.WakeSender();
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
    hello.set_version(LeitaiVersion());
    hello.set_name(options_.name);
    hello.set_slots(options_.slots);
    hello.set_cpu(CpuModel());
    hello.set_runs_programs(options_.allow_programs && options_.program_refusal.empty());
    hello.mutable_labels()->Assign(options_.labels.begin(), options_.labels.end());
    queue_.BeginStream(request);
    while (stream.Write(request) && !stop.stop_requested()) {
      if (queue_.settled()) {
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
};

// Where a coordinator has answered before, Unimplemented comes from a proxy that has lost it.
bool IsRefusal(const absl::Status& status, bool was_welcomed) {
  return absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status) ||
         absl::IsFailedPrecondition(status) || absl::IsInvalidArgument(status) ||
         (absl::IsUnimplemented(status) && !was_welcomed);
}

absl::Status StayConnected(const WorkerOptions& options, WorkQueue& queue,
                           const std::atomic<bool>& over) {
  const std::string& address = options.coordinator.address;
  Backoff backoff;
  for (bool first = true, was_welcomed = false;; first = false) {
    Connection connection(options, queue);
    const absl::Status status = connection.Run(over);
    if (over || queue.has_nothing_to_deliver()) return absl::OkStatus();
    was_welcomed = was_welcomed || connection.welcomed();
    if (IsRefusal(status, was_welcomed))
      return Broken("{} refuses this worker: {}", address, MessageOf(status));
    // A record that the coordinator refused would be refused again, without end.
    if (absl::IsDataLoss(status)) return Broken("{}", MessageOf(status));
    if (connection.welcomed()) {
      backoff = {};
      LogWarning({"disconnected"}, "lost the coordinator at {}, and trying again: {}", address,
                 MessageOf(status));
    } else if (first) {
      LogWarning({"disconnected"}, "no coordinator answers at {}, and trying again ({}): {}",
                 address, ConnectionAdvice(options.coordinator), MessageOf(status));
    }
    backoff.Wait(&over);
  }
}

// Waits for the time to stop, drains the queue, and then sets `over`.
void SeeOut(const WorkerOptions& options, WorkQueue& queue, const std::atomic<bool>& stop,
            const std::stop_token& ended, std::atomic<bool>& over) {
  const auto wait = [&](const auto& done) {
    while (!done() && Pause(ended, kPollInterval)) {
    }
  };
  wait([&] { return stop || (options.idle_limit && queue.IdleTime() > *options.idle_limit); });
  if (ended.stop_requested()) return;
  LogInfo({"draining"}, "{}; units in play get {} to finish",
          stop ? "told to stop" : "idle for too long", DurationText(options.drain_time));
  queue.Drain();
  const TimePoint drained = Now() + options.drain_time;
  wait([&] { return Now() >= drained || queue.has_nothing_to_deliver(); });
  queue.Close();
  const TimePoint farewell = Now() + kFarewellPatience;
  wait([&] { return Now() >= farewell; });
  over = true;
}

}  // namespace

absl::Status RunWorker(const WorkerOptions& options, const std::atomic<bool>& stop) {
  StallDetector stall_detector;
  WorkQueue queue(options.slots);
  ProgramCache programs(options.cache_folder, options.cache_bytes, CoordinatorFiles(options),
                        options.confinement);
  const WorkerContext worker{options, queue, stall_detector, programs,
                             std::bind_front(UploadOutput, std::cref(options))};
  std::atomic<bool> over = false;
  std::vector<std::jthread> threads;
  threads.emplace_back([&] { RunPreparer(worker); });
  for (int slot = 0; slot < options.slots; ++slot) {
    threads.emplace_back([&, slot] { RunSlot(slot, worker); });
  }
  threads.emplace_back(
      [&](const std::stop_token& ended) { SeeOut(options, queue, stop, ended, over); });
  absl::Status status = StayConnected(options, queue, over);
  queue.Close();
  threads.back().request_stop();
  return status;
}

}  // namespace leitai
