#include "engine/formats/game_file.h"

#include <array>
#include <sstream>

#include <absl/strings/str_replace.h>

#include "base/encoding.h"
#include "base/text.h"

namespace leitai {
namespace {

struct ForeignFormat {
  std::string_view start;
  std::string_view name;
  std::string_view advice;
};

constexpr std::string_view kConvert = "save it as PGN, SGF or lines of text";
constexpr std::string_view kUnpack = "unpack it first";
constexpr auto kBinaryFormats = std::to_array<ForeignFormat>({
    {"XQ", "an XQF record", kConvert},
    {"CCBridge Record", "a CCBridge record (CBR)", kConvert},
    {"CCBridgeLibrary", "a CCBridge library (CBL)", kConvert},
    {"\xFFRenLib", "a RenLib library (LIB)", kConvert},
    {"SQLite format 3", "an SQLite database, such as an OBK book", kConvert},
    {"\x04\x22\x4D\x18", "an LZ4 file, such as a Yixin database", kConvert},
    {"PK\x03\x04", "a ZIP archive", kUnpack},
    {"Rar!", "a RAR archive", kUnpack},
    {"7z\xBC\xAF", "a 7-Zip archive", kUnpack},
    {"\x1F\x8B", "a gzip file", kUnpack},
    {"BZh", "a bzip2 file", kUnpack},
    {"\xFD\x37zXZ", "an xz file", kUnpack},
    {"\x28\xB5\x2F\xFD", "a Zstandard file", kUnpack},
});
constexpr auto kOtherTextFormats = std::to_array<ForeignFormat>({
    {"<?xml", "XML, such as a RIF or CBF database", kConvert},
    {"[DhtmlXQ", "a DhtmlXQ record", kConvert},
});

template <size_t kSize>
absl::Status RefuseFormats(std::string_view content,
                           const std::array<ForeignFormat, kSize>& formats) {
  for (const auto& [start, name, advice] : formats) {
    if (content.starts_with(start)) {
      return BadInput("this is {}, which Leitai does not read; {}", name, advice);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<GameFile> GameFile::Open(std::unique_ptr<std::istream> bytes,
                                        const std::string& encoding) {
  if (!encoding.empty()) RETURN_IF_ERROR(Transcoder::Open(encoding, "UTF-8").status());
  GameFile file;
  file.head_.resize(32);
  file.head_.resize(bytes->read(file.head_.data(), std::ssize(file.head_)).gcount());
  bytes->clear();
  bytes->seekg(0);
  absl::StatusOr<TextReader> text = TextReader::Open(std::move(bytes), encoding);
  if (!text.ok()) return file.Undecodable(text.status());
  file.text_ = *std::move(text);
  return file;
}

absl::StatusOr<GameFile> GameFile::Open(std::string_view bytes, const std::string& encoding) {
  return Open(std::make_unique<std::istringstream>(std::string(bytes)), encoding);
}

absl::Status GameFile::Undecodable(const absl::Status& error) const {
  if (!absl::IsInvalidArgument(error)) return error;
  RETURN_IF_ERROR(RefuseFormats(head_, kBinaryFormats));
  return BadInput("{}; if it is text, name its encoding, as in --encoding gbk", MessageOf(error));
}

absl::StatusOr<std::string> GameFile::Next() {
  absl::StatusOr<std::string> piece = text_.Next();
  if (!piece.ok()) return Undecodable(piece.status());
  if (std::exchange(is_at_start_, false))
    RETURN_IF_ERROR(RefuseFormats(Trim(*piece), kOtherTextFormats));
  // Text that is copied from a web page has no-break spaces wherever spaces stood.
  absl::StrReplaceAll({{"\u00A0", " "}}, &*piece);
  return piece;
}

absl::StatusOr<std::string> GameFile::Rest() {
  std::string text;
  while (true) {
    ASSIGN_OR_RETURN(const std::string piece, Next());
    if (piece.empty()) return text;
    text += piece;
  }
}

absl::Status GameFile::WithAdvice(const absl::Status& error) const {
  // Text that was decoded wrongly shows in the error's quotation.
  const std::string message(MessageOf(error));
  const bool is_ascii = std::ranges::all_of(message, [](unsigned char c) { return c < 0x80; });
  if (text_.guess().empty() || !absl::IsInvalidArgument(error) || is_ascii) return error;
  return BadInput("{} (read as {}; --encoding chooses)", message, text_.guess());
}

}  // namespace leitai
