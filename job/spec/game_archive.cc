#include "job/spec/game_archive.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>
#include <string>
#include <tuple>

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/util/delimited_message_util.h>

namespace leitai {
namespace {

using OffsetBytes = std::array<uint8_t, sizeof(uint64_t)>;

}  // namespace

absl::Status GameArchiveWriter::Add(const v1::GameRecord& game) {
  std::ostringstream bytes;
  google::protobuf::util::SerializeDelimitedToOstream(game, &bytes);
  offsets_.push_back(bytes_);
  bytes_ += bytes.view().size();
  return sink_(bytes.view());
}

absl::Status GameArchiveWriter::Finish() {
  std::ranges::reverse(offsets_);
  for (const uint64_t offset : offsets_) {
    OffsetBytes bytes{};
    std::ignore =
        google::protobuf::io::CodedOutputStream::WriteLittleEndian64ToArray(offset, bytes.data());
    RETURN_IF_ERROR(sink_(std::string(bytes.begin(), bytes.end())));
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::GameRecord> ReadArchivedGame(const std::filesystem::path& path, uint64_t index) {
  std::ifstream file(path, std::ios::binary);
  if (!file.is_open()) return Broken("cannot read {}: {}", path.string(), ErrnoText());
  OffsetBytes bytes{};
  file.seekg(-static_cast<std::streamoff>((index % UINT32_MAX + 1) * bytes.size()), std::ios::end);
  for (uint8_t& byte : bytes) byte = file.get();
  uint64_t offset = 0;
  std::ignore =
      google::protobuf::io::CodedInputStream::ReadLittleEndian64FromArray(bytes.data(), &offset);
  file.seekg(static_cast<std::streamoff>(offset));
  google::protobuf::io::IstreamInputStream stream(&file);
  v1::GameRecord game;
  if (!file || !google::protobuf::util::ParseDelimitedFromZeroCopyStream(&game, &stream, nullptr))
    return Broken("the games in {} are damaged", path.string());
  return game;
}

}  // namespace leitai
