#include "worker/players/installation.h"

#include "base/files.h"
#include "proto/wire/pins.h"

namespace leitai {

const v1::PinnedFile* ChangedOriginal(const v1::Program& program) {
  for (const v1::PinnedFile* file : PinnedFiles(program)) {
    if (file->option().empty() && !CheckFile(*file).ok()) return file;
  }
  return nullptr;
}

std::string Redirected(std::string_view text, const v1::Program& program,
                       const Installation& installation) {
  const size_t start = text.starts_with('/') ? 0 : text.find("=/") + 1;
  const std::filesystem::path path = std::filesystem::path(text.substr(start)).lexically_normal();
  const auto leading_to = [&](const std::filesystem::path& place) {
    return std::string(text.substr(0, start)) + place.string();
  };
  if (!path.is_absolute()) return std::string(text);
  for (int i = 0; i < program.files_size(); ++i) {
    if (path == program.files(i).path()) return leading_to(installation.files[i]);
  }
  const std::filesystem::path inside = path.lexically_relative(program.folder());
  std::error_code missing;
  if (!inside.empty() && StaysInside(inside) && exists(installation.folder / inside, missing))
    return leading_to(installation.folder / inside);
  return std::string(text);
}

}  // namespace leitai
