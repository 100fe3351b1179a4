#pragma once

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/system/process.h"
#include "worker/players/player.h"

namespace leitai {

// Lines to and from a child process, in bounded time and memory whatever it does. Waits fail with
// DeadlineExceeded, with Unavailable if the program has gone, with ResourceExhausted if it floods
// its output, and with Cancelled. Not thread-safe.
class Conversation {
 public:
  // The rest of a longer line is dropped.
  static constexpr size_t kMaxLineLength = 64 * kKibibyte;
  // More output than this in reply to one message is a flood.
  static constexpr size_t kMaxReplyBytes = 256 * kMebibyte;

  // `name` goes into the name of the transcript's file.
  static absl::StatusOr<std::unique_ptr<Conversation>> Start(const ProcessOptions& options,
                                                             const PlayerContext& player_context,
                                                             std::string_view name);

  // Queues a line. It goes out when we next listen, so that one message is one write.
  void Say(std::string_view line, std::string_view ending = "\n");

  // The next line that is not blank, trimmed, and valid until the next call. Lines may end in LF,
  // CR or both.
  absl::StatusOr<std::string_view> Hear(TimePoint deadline);

  // Listens until `accepts` takes a line. A time-out's message says that `wanted` did not come.
  absl::Status Await(std::string_view wanted, Duration patience,
                     const std::function<bool(std::string_view)>& accepts);

  // When the last line came out of the pipe.
  TimePoint heard_at() const { return heard_at_; }

  // Passes over the lines that have arrived.
  void ForgetHeard();

  // Sends what is queued, and returns whether the program then exits within a moment.
  bool Dismiss();

  Evidence evidence() const;

  // Why the transcript has a gap, if it has.
  const absl::Status& transcript_failure() const { return transcript_failure_; }

  ProcessWarden& warden() const { return process_->warden(); }

 private:
  Conversation() = default;

  std::optional<std::string_view> TakeLine();
  // One round of writing, waiting and reading.
  absl::Status Exchange(TimePoint deadline);
  void WriteQueued();
  absl::Status ReadOutput();
  void ReadErrors();
  absl::Status Departure();
  void Record(char direction, std::string_view text);

  std::unique_ptr<Process> process_;
  const std::atomic<bool>* stop_ = nullptr;
  std::string queued_;
  // Bytes from `unread_` on are not yet heard.
  std::string received_;
  size_t unread_ = 0;
  size_t reply_bytes_ = 0;
  bool dropping_line_ = false;
  bool errors_open_ = true;
  TimePoint heard_at_;

  std::array<std::string, 40> last_lines_;
  size_t lines_ = 0;
  std::string last_errors_;
  Descriptor transcript_;
  std::filesystem::path transcript_path_;
  absl::Status transcript_failure_;
  size_t transcript_bytes_ = 0;
  TimePoint started_ = Now();
};

}  // namespace leitai
