#include "cli/output/output_file.h"

#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include <utility>

#include "base/status.h"
#include "cli/output/print.h"

namespace leitai {
namespace {

// A pipe, a device or a link must not be replaced.
bool IsReplaceable(const std::filesystem::path& path) {
  std::error_code ignored;
  const auto type = std::filesystem::symlink_status(path, ignored).type();
  return type == std::filesystem::file_type::regular ||
         type == std::filesystem::file_type::not_found;
}

}  // namespace

absl::Status OutputFile::CheckWritable(const std::filesystem::path& path) {
  std::error_code ignored;
  if (IsReplaceable(path) || std::filesystem::is_directory(path, ignored))
    return Open(path).status();
  if (access(path.c_str(), W_OK) == 0 || errno == ENOENT) return absl::OkStatus();
  return BadInput("cannot write {}: {}", path.string(), ErrnoText());
}

absl::StatusOr<std::unique_ptr<OutputFile>> OutputFile::Open(
    const std::optional<std::filesystem::path>& path, bool zstd) {
  std::unique_ptr<OutputFile> output(new OutputFile);
  if (zstd) {
    output->compressor_ = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(output->compressor_, ZSTD_c_checksumFlag, 1);
  }
  if (!path || *path == "-") {
    if (zstd && isatty(STDOUT_FILENO) != 0)
      return BadInput("compressed data is not for a terminal; give --output");
    return output;
  }
  const bool replaceable = IsReplaceable(*path);
  output->path_ = *path;
  if (replaceable) output->draft_ = fmt::format("{}.{}.part", path->string(), getpid());
  output->file_ = Descriptor(open((replaceable ? output->draft_ : *path).c_str(),
                                  O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!output->file_.valid()) return BadInput("cannot write {}: {}", path->string(), ErrnoText());
  return output;
}

absl::Status OutputFile::WriteWhole(const std::optional<std::filesystem::path>& path,
                                    std::string_view text) {
  ASSIGN_OR_RETURN(const std::unique_ptr<OutputFile> output, Open(path));
  RETURN_IF_ERROR(output->Write(text));
  return output->Finish();
}

OutputFile::~OutputFile() {
  ZSTD_freeCCtx(compressor_);
  if (!draft_.empty()) unlink(draft_.c_str());
}

absl::Status OutputFile::Write(std::string_view text) {
  buffer_ += text;
  return buffer_.size() < 64 * kKibibyte ? absl::OkStatus() : Flush(false);
}

absl::Status OutputFile::Finish() {
  RETURN_IF_ERROR(Flush(true));
  if (!draft_.empty() && rename(draft_.c_str(), path_.c_str()) != 0) {
    return Broken("cannot write {}: {}", path_.string(), ErrnoText());
  }
  draft_.clear();
  return absl::OkStatus();
}

absl::Status OutputFile::Flush(bool last) {
  const std::string text = std::exchange(buffer_, "");
  if (compressor_ == nullptr) return Put(text);
  std::string packed(ZSTD_CStreamOutSize(), '\0');
  ZSTD_inBuffer in{text.data(), text.size(), 0};
  for (size_t held = 1; in.pos < in.size || (last && held > 0);) {
    ZSTD_outBuffer out{packed.data(), packed.size(), 0};
    held = ZSTD_compressStream2(compressor_, &out, &in, last ? ZSTD_e_end : ZSTD_e_continue);
    if (ZSTD_isError(held) != 0) return Broken("cannot compress: {}", ZSTD_getErrorName(held));
    RETURN_IF_ERROR(Put({packed.data(), out.pos}));
  }
  return absl::OkStatus();
}

absl::Status OutputFile::Put(std::string_view bytes) {
  return file_.valid() ? At(path_.string(), WriteAll(file_.get(), bytes)) : Print(bytes);
}

}  // namespace leitai
