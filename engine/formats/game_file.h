// From the bytes of a record or a book to its text.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/system/text_file.h"

namespace leitai {

// As TextReader, but its errors name a known format that Leitai does not read, or else --encoding.
class GameFile {
 public:
  // `encoding` may be empty.
  static absl::StatusOr<GameFile> Open(std::unique_ptr<std::istream> bytes,
                                       const std::string& encoding);
  static absl::StatusOr<GameFile> Open(std::string_view bytes, const std::string& encoding);

  absl::StatusOr<std::string> Next();
  absl::StatusOr<std::string> Rest();

  // An error about the text, with the advice that its encoding may have been guessed wrongly.
  absl::Status WithAdvice(const absl::Status& error) const;

 private:
  absl::Status Undecodable(const absl::Status& error) const;

  // The first bytes, which tell a binary format.
  std::string head_;
  TextReader text_;
  bool is_at_start_ = true;
};

}  // namespace leitai
