#include "job/kinds/evolve/weights.h"

#include <algorithm>
#include <vector>

#include "base/files.h"
#include "base/text.h"
#include "job/spec/program_files.h"
#include "job/versions/stored_engine.h"

namespace leitai {

std::filesystem::path LocateWeights(const v1::Program& program, const Given& given) {
  std::filesystem::path own = ResolvePath(given.text, given.folder);
  if (!HashOfWeights(program, own).empty()) return own;
  std::error_code missing;
  if (!IsFromRepository(program)) {
    return std::filesystem::exists(own, missing) ? own
                                                 : ResolvePath(given.text, WorkingFolder(program));
  }
  const std::filesystem::path top = program.bundle().repository();
  const bool is_in_tree = IsWithin(own, top) && std::filesystem::exists(own, missing);
  return ResolvePath(is_in_tree ? own.lexically_relative(top).string() : given.text,
                     BundleFolder(program));
}

absl::Status CheckHasWeights(const v1::Engine& engine, const std::filesystem::path& weights) {
  const v1::Program& program = engine.program();
  if (RealPathIn(program, weights) == RealPathIn(program, MainFile(program)))
    return BadInput("--weights: {} is the program itself", weights.string());
  if (program.found().files_stay())
    return BadInput("--weights: the files of {} must be sent with the job", engine.name());
  // Only a worker can look into a large archive, or see what a build makes.
  const bool may_be_packed = program.has_bundle() && program.bundle().files().empty() &&
                             IsWithin(weights, BundleFolder(program));
  if (!program.has_found() || !engine.profile().failure().empty() || may_be_packed ||
      !HashOfWeights(program, weights).empty())
    return absl::OkStatus();
  constexpr size_t kMaxListed = 10;
  std::vector<std::string> others;
  for (const v1::PinnedFile* file : ListedFiles(program)) {
    if (file->path() != MainFile(program) && others.size() < kMaxListed)
      others.push_back(file->path());
  }
  return BadInput("--weights: {} does not read {}; it reads {}", engine.name(), weights.string(),
                  others.empty() ? "no file of its own" : Join(others, ", "));
}

std::string HashOfWeights(const v1::Program& program, const std::filesystem::path& weights) {
  const std::filesystem::path real = RealPathIn(program, weights);
  for (const v1::PinnedFile* file : ListedFiles(program)) {
    if (RealPathIn(program, file->path()) == real) return file->sha256();
  }
  return "";
}

void ReplaceWeights(const std::filesystem::path& weights, const std::string& sha256,
                    v1::Program& program) {
  const v1::Program before = program;
  const std::filesystem::path real = RealPathIn(before, weights);
  const auto replace_in = [&](google::protobuf::RepeatedPtrField<v1::PinnedFile>& files) {
    bool has_it = false;
    for (v1::PinnedFile& file : files) {
      if (RealPathIn(before, file.path()) != real) continue;
      file.set_sha256(sha256);
      has_it = true;
    }
    return has_it;
  };
  if (program.has_bundle()) replace_in(*program.mutable_bundle()->mutable_files());
  const bool is_found =
      program.has_found() && replace_in(*program.mutable_found()->mutable_files());
  if (replace_in(*program.mutable_files()) || is_found) return;
  // A copy gets these after its archive, so this takes the place of the one in there.
  v1::PinnedFile& file = *program.add_files();
  file.set_path(weights);
  file.set_sha256(sha256);
}

}  // namespace leitai
