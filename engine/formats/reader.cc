#include "engine/formats/reader.h"

#include <fstream>

#include "engine/formats/importer.h"

namespace leitai {
namespace {

absl::Status ImportFile(absl::StatusOr<GameFile> file, std::string_view name,
                        const ImportOptions& options, const GameVisitor& visit) {
  RETURN_IF_ERROR(At(name, file.status()));
  ImportRequest request{.options = options};
  if (options.leave_out) {
    request.options.leave_out = [&](const absl::Status& error) {
      options.leave_out(file->WithAdvice(error));
    };
  }
  Cursor cursor(*file, name);
  const absl::Status status = ImportGames(
      cursor, request, [&](const ImportedGame& game, int64_t /*line*/) { return visit(game); });
  return cursor.failure().ok() ? file->WithAdvice(status) : cursor.failure();
}

}  // namespace

absl::Status ParseRecords(std::string_view bytes, std::string_view name,
                          const ImportOptions& options, const GameVisitor& visit) {
  return ImportFile(GameFile::Open(bytes, options.encoding), name, options, visit);
}

absl::Status ReadRecords(const std::filesystem::path& path, const ImportOptions& options,
                         const GameVisitor& visit) {
  std::error_code not_a_file;
  if (std::filesystem::file_size(path, not_a_file) <= kMaxRecordFileBytes && !not_a_file) {
    if (auto bytes = std::make_unique<std::ifstream>(path, std::ios::binary); bytes->is_open()) {
      return ImportFile(GameFile::Open(std::move(bytes), options.encoding), path.string(), options,
                        visit);
    }
  }
  // A pipe cannot be read twice, and for all else this says what is wrong.
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, kMaxRecordFileBytes));
  return ParseRecords(bytes, path.string(), options, visit);
}

}  // namespace leitai
