#include "worker/players/conversation.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>

#include <absl/strings/ascii.h>

#include "base/encoding.h"
#include "base/system/machine.h"
#include "base/text.h"

namespace leitai {
namespace {

constexpr size_t kKeptOfLine = 300;
constexpr size_t kKeptOfErrors = 2000;
constexpr size_t kMaxTranscriptBytes = 256 * kMebibyte;
// How often a wait looks at the stop flag.
constexpr Duration kStopLatency = 50ms;
constexpr Duration kExitPatience = 500ms;

bool EndsLine(char c) { return c == '\n' || c == '\r'; }

std::string TranscriptName(std::string_view name) {
  static std::atomic<int> opened = 0;
  std::string file = fmt::format("{:.60}-{}-{}-{}.log", name, HostName(), getpid(), ++opened);
  std::ranges::replace_if(
      file, [](char c) { return !absl::ascii_isalnum(c) && c != '.' && c != '-' && c != '='; },
      '_');
  return file;
}

// It is worded to stand alone, and is no fault of the program's.
absl::Status TranscriptFailure(const std::filesystem::path& path) {
  return absl::FailedPreconditionError(
      fmt::format("cannot write the transcript {}: {}", path.string(), ErrnoText()));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Conversation>> Conversation::Start(
    const ProcessOptions& options, const PlayerContext& player_context, std::string_view name) {
  std::unique_ptr<Conversation> conversation(new Conversation);
  conversation->stop_ = player_context.stop;
  if (!player_context.log_folder.empty()) {
    RETURN_IF_ERROR(CreateFolders(player_context.log_folder));
    const std::filesystem::path path = player_context.log_folder / TranscriptName(name);
    conversation->transcript_path_ = path;
    conversation->transcript_ =
        Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    if (!conversation->transcript_.valid()) return TranscriptFailure(path);
  }
  ASSIGN_OR_RETURN(conversation->process_, Process::Start(options));
  return conversation;
}

void Conversation::Say(std::string_view line, std::string_view ending) {
  warden().Resume();
  Record('>', line);
  queued_.append(line).append(ending);
  reply_bytes_ = 0;
}

absl::StatusOr<std::string_view> Conversation::Hear(TimePoint deadline) {
  while (true) {
    if (const std::optional<std::string_view> line = TakeLine()) return *line;
    RETURN_IF_ERROR(Exchange(deadline));
  }
}

absl::Status Conversation::Await(std::string_view wanted, Duration patience,
                                 const std::function<bool(std::string_view)>& accepts) {
  const TimePoint deadline = Now() + patience;
  while (true) {
    const absl::StatusOr<std::string_view> line = Hear(deadline);
    if (absl::IsDeadlineExceeded(line.status())) {
      return absl::DeadlineExceededError(
          fmt::format("did not say {} within {}", wanted, DurationText(patience)));
    }
    if (!line.ok() || accepts(*line)) return line.status();
  }
}

void Conversation::ForgetHeard() {
  while (TakeLine()) {
  }
}

std::optional<std::string_view> Conversation::TakeLine() {
  while (true) {
    const std::string_view unread = std::string_view(received_).substr(unread_);
    const size_t length = std::ranges::find_if(unread, EndsLine) - unread.begin();
    if (length == unread.size() && length < kMaxLineLength) return std::nullopt;
    const bool whole = length < unread.size();
    unread_ += length + (whole ? 1 : 0);
    const std::string_view line = Trim(unread.substr(0, std::min(length, kMaxLineLength)));
    if (std::exchange(dropping_line_, !whole) || line.empty()) continue;
    Record('<', line);
    return line;
  }
}

absl::Status Conversation::Exchange(TimePoint deadline) {
  if (stop_ != nullptr && *stop_) return absl::CancelledError();
  // What was already in the pipe at the deadline gets one read, and a flood no more than that.
  if (heard_at_ > deadline) return absl::DeadlineExceededError("");
  WriteQueued();
  std::array<pollfd, 3> watched = {{{process_->output(), POLLIN},
                                    {errors_open_ ? process_->errors() : -1, POLLIN},
                                    {queued_.empty() ? -1 : process_->input(), POLLOUT}}};
  const Duration wait = std::clamp<Duration>(deadline - Now(), 0ms, kStopLatency);
  const timespec timeout{.tv_sec = 0, .tv_nsec = wait.count()};
  ppoll(watched.data(), watched.size(), &timeout, nullptr);
  if (watched[1].revents != 0) ReadErrors();
  if (watched[0].revents != 0) return ReadOutput();
  return wait == 0ms ? absl::DeadlineExceededError("") : absl::OkStatus();
}

void Conversation::WriteQueued() {
  if (queued_.empty()) return;
  const ssize_t written = write(process_->input(), queued_.data(), queued_.size());
  if (written >= 0) {
    queued_.erase(0, written);
  } else if (errno != EAGAIN && errno != EINTR) {
    // It has closed its input. Its output will tell what became of it.
    queued_.clear();
  }
}

absl::Status Conversation::ReadOutput() {
  std::array<char, 16 * kKibibyte> buffer;
  const ssize_t count = read(process_->output(), buffer.data(), buffer.size());
  if (count < 0 && (errno == EAGAIN || errno == EINTR)) return absl::OkStatus();
  if (count <= 0) return Departure();
  heard_at_ = Now();
  received_.erase(0, std::exchange(unread_, 0)).append(buffer.data(), count);
  reply_bytes_ += count;
  if (reply_bytes_ <= kMaxReplyBytes) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      fmt::format("wrote more than {} MiB without an answer", kMaxReplyBytes / kMebibyte));
}

void Conversation::ReadErrors() {
  std::array<char, 64 * kKibibyte> buffer;
  const ssize_t count = read(process_->errors(), buffer.data(), buffer.size());
  if (count == 0) errors_open_ = false;
  if (count <= 0) return;
  const std::string_view text(buffer.data(), count);
  if (transcript_.valid()) {
    for (const std::string_view line : Words(text, "\r\n")) Record('!', line);
  }
  last_errors_ += text.substr(text.size() - std::min(text.size(), kKeptOfErrors));
  last_errors_.erase(0, last_errors_.size() - std::min(last_errors_.size(), kKeptOfErrors));
}

absl::Status Conversation::Departure() {
  const bool ended = process_->Wait(kExitPatience);
  ReadErrors();
  if (!ended) return absl::UnavailableError("closed its output");
  if (!process_->wait_status())
    return absl::AbortedError("lost its keeper process, which was killed");
  return absl::UnavailableError(process_->Ending());
}

bool Conversation::Dismiss() {
  warden().Resume();
  // Its input stays open, since some engines flood their output once it closes.
  WriteQueued();
  return process_->Wait(kExitPatience);
}

void Conversation::Record(char direction, std::string_view text) {
  if (direction != '!') {
    std::string& kept = last_lines_[lines_++ % last_lines_.size()];
    kept.assign(1, direction).append(" ").append(text.substr(0, kKeptOfLine / 2));
    if (text.size() > kKeptOfLine) kept.append(" ... ");
    // A long list of moves matters most at its end.
    if (text.size() > kKeptOfLine / 2) {
      kept.append(text.substr(std::max(kKeptOfLine / 2, text.size() - kKeptOfLine / 2)));
    }
  }
  if (!transcript_.valid()) return;
  std::string line =
      fmt::format("{:.6f} {} {}\n", Seconds(Now() - started_), direction, Printable(text));
  transcript_bytes_ += line.size();
  const bool full = transcript_bytes_ > kMaxTranscriptBytes;
  if (full) line += "the transcript has reached its limit, and ends here\n";
  if (!WriteAll(transcript_.get(), line).ok())
    transcript_failure_ = TranscriptFailure(transcript_path_);
  if (full || !transcript_failure_.ok()) transcript_.Close();
}

Evidence Conversation::evidence() const {
  Evidence evidence;
  for (size_t line = lines_ - std::min(lines_, last_lines_.size()); line < lines_; ++line) {
    evidence.exchange += Printable(last_lines_[line % last_lines_.size()], 2 * kKeptOfLine) + "\n";
  }
  for (const std::string_view line : Words(last_errors_, "\r\n")) {
    evidence.errors += Printable(line) + "\n";
  }
  return evidence;
}

}  // namespace leitai
