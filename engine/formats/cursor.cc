#include "engine/formats/cursor.h"

#include <absl/strings/ascii.h>

#include "engine/formats/reader.h"

namespace leitai {

Cursor::Cursor(GameFile& file, std::string_view name) : file_(&file), name_(name) { Refill(); }

void Cursor::Refill() {
  constexpr size_t kLookahead = 3 * kMaxRecordTextLength;
  if (file_ == nullptr || rest_.size() >= kLookahead) return;
  std::string window(rest_);
  while (file_ != nullptr && window.size() < 4 * kLookahead) {
    const absl::StatusOr<std::string> piece = file_->Next();
    if (!piece.ok()) failure_ = At(name_, piece.status());
    if (piece.ok() && !piece->empty()) {
      window += *piece;
    } else {
      file_ = nullptr;
    }
  }
  rest_ = failure_.ok() ? windows_.emplace_back(std::move(window)) : std::string_view();
}

void Cursor::Forget() {
  while (windows_.size() > 1) windows_.pop_front();
}

std::string_view Cursor::Take(size_t bytes) {
  const std::string_view taken = rest_.substr(0, bytes);
  rest_.remove_prefix(taken.size());
  for (const char c : taken) {
    if (c == '\n') ++line_;
    at_line_start_ = c == '\n' || (at_line_start_ && absl::ascii_isspace(c));
  }
  Refill();
  return taken;
}

std::string_view Cursor::TakeLine() {
  const std::string_view line = Take(rest_.find('\n'));
  while (!done() && peek() != '\n') Take(rest_.find('\n'));
  Take(1);
  return line;
}

void Cursor::SkipSpace() {
  while (true) {
    if (absl::ascii_isspace(peek())) {
      Take(1);
    } else if (rest_.starts_with(kWideSpace)) {
      rest_.remove_prefix(kWideSpace.size());
      Refill();
    } else {
      return;
    }
  }
}

}  // namespace leitai
