#include "base/system/text_file.h"

#include <iconv.h>
#include <uchardet.h>

#include <algorithm>
#include <sstream>

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"

namespace leitai {
namespace {

constexpr size_t kTextPiece = 256 * kKibibyte;

// It ends with a whole character, if the bytes are UTF-8.
std::string ReadPiece(std::istream& bytes) {
  std::string piece(kTextPiece, '\0');
  piece.resize(bytes.read(piece.data(), kTextPiece).gcount());
  for (int i = 0; i < 3 && (bytes.peek() & 0xC0) == 0x80; ++i)
    piece += static_cast<char>(bytes.get());
  return piece;
}

// Empty if uchardet names none.
std::string EncodingOf(std::istream& bytes) {
  constexpr int kTellingPieces = 4;
  const std::shared_ptr<uchardet> detector(uchardet_new(), uchardet_delete);
  int shown = 0;
  for (std::string piece; shown < kTellingPieces && !(piece = ReadPiece(bytes)).empty();) {
    if (IsUtf8(piece)) continue;
    uchardet_handle_data(detector.get(), piece.data(), piece.size());
    ++shown;
  }
  uchardet_data_end(detector.get());
  return shown == 0 ? "UTF-8" : uchardet_get_charset(detector.get());
}

// Joined files have a byte-order mark at the start of any line.
std::string CleanLines(std::string_view text) {
  constexpr std::string_view kMark = "\uFEFF";
  std::string clean;
  clean.reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == kMark[0] && text.substr(i).starts_with(kMark)) {
      i += kMark.size() - 1;
    } else if (text[i] == '\r') {
      const size_t next = std::min(text.find_first_not_of('\r', i), text.size());
      if (next == text.size() || text[next] != '\n') clean.append(next - i, '\n');
      i = next - 1;
    } else {
      clean += text[i];
    }
  }
  return clean;
}

}  // namespace

absl::StatusOr<Transcoder> Transcoder::Open(const std::string& from, const std::string& to) {
  iconv_t opened = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<intptr_t>(opened) == -1) {
    return BadInput("there is no encoding {}; `iconv -l` lists them",
                    Quoted(from == "UTF-8" ? to : from));
  }
  Transcoder transcoder;
  transcoder.iconv_.reset(opened, iconv_close);
  return transcoder;
}

absl::StatusOr<std::string> Transcoder::Convert(std::string_view piece, bool is_last) {
  unfinished_ += piece;
  std::string text(4 * unfinished_.size() + 16, '\0');
  char* in = unfinished_.data();
  char* out = text.data();
  size_t in_left = unfinished_.size();
  size_t out_left = text.size();
  const bool failed = iconv(iconv_.get(), &in, &in_left, &out, &out_left) == size_t{0} - 1;
  converted_ += in - unfinished_.data();
  if (failed && (errno != EINVAL || is_last)) return BadInput("byte {}", converted_ + 1);
  if (is_last) iconv(iconv_.get(), nullptr, nullptr, &out, &out_left);
  unfinished_.erase(0, unfinished_.size() - in_left);
  text.resize(text.size() - out_left);
  return text;
}

absl::StatusOr<TextReader> TextReader::Open(std::unique_ptr<std::istream> bytes,
                                            std::string encoding) {
  TextReader reader;
  if (encoding.empty()) {
    encoding = EncodingOf(*bytes);
    if (encoding.empty()) return BadInput("this is not text in an encoding that can be told");
    if (encoding != "UTF-8") reader.guess_ = encoding;
    bytes->clear();
    bytes->seekg(0);
  }
  ASSIGN_OR_RETURN(reader.transcoder_, Transcoder::Open(encoding, "UTF-8"));
  reader.bytes_ = std::move(bytes);
  reader.encoding_ = std::move(encoding);
  return reader;
}

absl::StatusOr<std::string> TextReader::Next() {
  constexpr size_t kMaxHeld = 64;
  std::string text;
  while (text.empty() && bytes_ != nullptr) {
    const std::string piece = ReadPiece(*bytes_);
    if (bytes_->bad()) return Broken("it cannot be read: {}", ErrnoText());
    const bool is_last = bytes_->eof();
    const absl::StatusOr<std::string> more = transcoder_.Convert(piece, is_last);
    if (!more.ok())
      return BadInput("this is not text in {}, at {}", encoding_, MessageOf(more.status()));
    if (more->find('\0') != std::string::npos) return BadInput("this is not text in {}", encoding_);
    text = std::exchange(held_, "") + *more;
    if (is_last) {
      // DOS ends a file with Ctrl-Z.
      while (text.ends_with('\x1A')) text.pop_back();
      bytes_.reset();
    } else {
      const size_t unsettled = text.size() - (text.find_last_not_of("\r\x1A") + 1);
      held_ = text.substr(text.size() - std::min(unsettled, kMaxHeld));
      text.resize(text.size() - held_.size());
    }
    text = CleanLines(text);
  }
  return text;
}

absl::StatusOr<std::string> DecodeText(std::string_view bytes) {
  ASSIGN_OR_RETURN(TextReader reader,
                   TextReader::Open(std::make_unique<std::istringstream>(std::string(bytes)), ""));
  std::string text;
  while (true) {
    ASSIGN_OR_RETURN(const std::string piece, reader.Next());
    if (piece.empty()) return text;
    text += piece;
  }
}

absl::StatusOr<std::string> ReadTextFile(const std::filesystem::path& path, size_t most_bytes) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, most_bytes));
  absl::StatusOr<std::string> text = DecodeText(bytes);
  if (text.ok()) return text;
  return BadInput("{}: {}; save it as UTF-8", path.string(), MessageOf(text.status()));
}

}  // namespace leitai
