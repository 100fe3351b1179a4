#include "base/system/command.h"

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

namespace leitai {

absl::StatusOr<CommandResult> RunCommand(ProcessOptions options, Duration patience,
                                         size_t most_bytes, const std::atomic<bool>* stop) {
  constexpr int kStopLatencyMs = 50;
  options.piped = options.kept = true;
  ASSIGN_OR_RETURN(const std::unique_ptr<Process> process, Process::Start(options));
  process->CloseInput();
  CommandResult result;
  std::array<pollfd, 2> streams = {{{process->output(), POLLIN}, {process->errors(), POLLIN}}};
  std::string buffer(64 * kKibibyte, '\0');
  const TimePoint deadline = Now() + patience;
  while (streams[0].fd >= 0 || streams[1].fd >= 0 || !process->Wait(1ms * kStopLatencyMs)) {
    if (stop != nullptr && *stop) return absl::CancelledError();
    if (Now() > deadline) {
      result.ending = "did not finish within " + DurationText(patience);
      return result;
    }
    poll(streams.data(), streams.size(), kStopLatencyMs);
    for (pollfd& stream : streams) {
      if (stream.revents == 0) continue;
      std::string& text = &stream == streams.data() ? result.output : result.errors;
      const ssize_t count = read(stream.fd, buffer.data(), buffer.size());
      if (count == 0) stream.fd = -1;
      if (count > 0) text.append(buffer, 0, count);
      text.erase(0, text.size() - std::min(text.size(), most_bytes));
    }
  }
  result.succeeded = process->wait_status() == 0;
  result.was_not_found = process->wait_status() == W_EXITCODE(127, 0);
  result.ending = process->Ending();
  return result;
}

}  // namespace leitai
