// A job's games, as files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "engine/formats/writer.h"
#include "leitai/v1/control.pb.h"
#include "proto/wire/setup.h"

namespace leitai {

std::vector<std::string> ExportFormats();

struct ExportOptions {
  // One of ExportFormats.
  std::string format;
  WriteOptions writing;
  // Standard output if absent. A folder, for a format that has a file for each game.
  std::optional<std::filesystem::path> output;
};

// Writes games as they come, in constant memory. A file takes its name only once it is whole.
class Exporter {
 public:
  static absl::StatusOr<std::unique_ptr<Exporter>> Open(const v1::Job& job, ExportOptions options);
  ~Exporter();

  absl::Status Add(const v1::StoredUnit& unit);
  absl::Status Finish();

 private:
  Exporter(JobSetup setup, ExportOptions options)
      : setup_(std::move(setup)), options_(std::move(options)) {}

  absl::Status OpenFile(const std::filesystem::path& path);
  absl::Status Flush();

  JobSetup setup_;
  ExportOptions options_;
  std::string event_;
  // Null for JSON Lines.
  const RecordFormat* format_ = nullptr;
  std::string buffer_;
  Descriptor file_;
  std::filesystem::path path_;
  // Where the file is until it is whole; empty if it is written in place.
  std::filesystem::path draft_;
};

}  // namespace leitai
