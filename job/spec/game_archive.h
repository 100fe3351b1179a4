// A file of games, any one of which can be read without the rest. ReviewTask has its layout.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "base/files.h"
#include "base/status.h"
#include "leitai/v1/record.pb.h"

namespace leitai {

class GameArchiveWriter {
 public:
  // `sink` must outlive the writer.
  explicit GameArchiveWriter(const ChunkSink& sink) : sink_(sink) {}

  absl::Status Add(const v1::GameRecord& game);
  absl::Status Finish();

  uint64_t games() const { return offsets_.size(); }

 private:
  const ChunkSink& sink_;
  std::vector<uint64_t> offsets_;
  uint64_t bytes_ = 0;
};

// `index` is from 0.
absl::StatusOr<v1::GameRecord> ReadArchivedGame(const std::filesystem::path& path, uint64_t index);

}  // namespace leitai
