// Between the bytes of users' files and UTF-8 text.
#pragma once

#include <filesystem>
#include <istream>
#include <memory>
#include <string>
#include <string_view>

#include "base/status.h"

namespace leitai {

// Converts a text, piece by piece, between two encodings that iconv knows.
class Transcoder {
 public:
  static absl::StatusOr<Transcoder> Open(const std::string& from, const std::string& to);

  // A character may be split between two pieces, but the last must end with a whole one.
  absl::StatusOr<std::string> Convert(std::string_view piece, bool is_last);

 private:
  std::shared_ptr<void> iconv_;
  std::string unfinished_;
  int64_t converted_ = 0;
};

// Gives a file's text piece by piece, with '\n' line ends and no byte-order marks. Unless an
// encoding is named, valid UTF-8 is UTF-8, and anything else is what uchardet takes it for.
class TextReader {
 public:
  // The stream is read twice.
  static absl::StatusOr<TextReader> Open(std::unique_ptr<std::istream> bytes, std::string encoding);

  // Empty at the end.
  absl::StatusOr<std::string> Next();

  // What uchardet named; empty if it was not asked.
  const std::string& guess() const { return guess_; }

 private:
  std::unique_ptr<std::istream> bytes_;
  std::string encoding_;
  std::string guess_;
  Transcoder transcoder_;
  // The end of the last piece, whose meaning depends on what follows.
  std::string held_;
};

// As TextReader, all at once.
absl::StatusOr<std::string> DecodeText(std::string_view bytes);
absl::StatusOr<std::string> ReadTextFile(const std::filesystem::path& path, size_t most_bytes);

}  // namespace leitai
