#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.h"
#include "base/status.h"

struct ZSTD_CCtx_s;

namespace leitai {

// Text on its way to a file or to standard output, in constant memory. A file takes its name only
// once it is whole.
class OutputFile {
 public:
  // Standard output if there is no path, or it is "-".
  static absl::StatusOr<std::unique_ptr<OutputFile>> Open(
      const std::optional<std::filesystem::path>& path, bool zstd = false);
  // Changes nothing.
  static absl::Status CheckWritable(const std::filesystem::path& path);
  static absl::Status WriteWhole(const std::optional<std::filesystem::path>& path,
                                 std::string_view text);
  ~OutputFile();

  absl::Status Write(std::string_view text);
  absl::Status Finish();

 private:
  OutputFile() = default;

  absl::Status Flush(bool last);
  absl::Status Put(std::string_view bytes);

  std::string buffer_;
  ZSTD_CCtx_s* compressor_ = nullptr;
  Descriptor file_;
  std::filesystem::path path_;
  // Where the file is until it is whole; empty if it is written in place.
  std::filesystem::path draft_;
};

}  // namespace leitai
