#pragma once

#include <functional>
#include <string>

#include "base/files.h"
#include "worker/players/installation.h"

namespace leitai {

inline constexpr uint64_t kUsualCacheBytes = uint64_t{10} << 30;

// Hands the content of a job's file to the sink. Unavailable means that it is worth asking again.
using FileFetcher = std::function<absl::Status(const std::string& sha256, const ChunkSink& sink,
                                               const std::atomic<bool>* stop)>;

// Programs that were downloaded or built, in a folder that several workers may share. Each entry is
// named by its content and made once. Beyond `most_bytes`, those that have been idle longest go.
class ProgramCache final : public Installer {
 public:
  ProgramCache(std::filesystem::path folder, uint64_t most_bytes, FileFetcher fetch,
               Confinement confinement = {})
      : folder_(std::move(folder)),
        most_bytes_(most_bytes),
        fetch_(std::move(fetch)),
        confinement_(std::move(confinement)) {}

  const Confinement& confinement() const override { return confinement_; }
  absl::StatusOr<Installation> Install(const v1::Program& program, bool may_use_original,
                                       const std::atomic<bool>* stop) override;

 private:
  using Filler = std::function<absl::Status(const std::filesystem::path& folder)>;

  // Gives the folder of the entry with this identity, which `fill` makes if there is none, and adds
  // a hold on it to the installation.
  absl::StatusOr<std::filesystem::path> Obtain(const std::string& identity, const Filler& fill,
                                               const std::atomic<bool>* stop,
                                               Installation& installation) const;
  absl::Status Download(const std::string& sha256, const std::filesystem::path& path,
                        const std::atomic<bool>* stop) const;
  absl::Status FillCopy(const v1::Program& program, const std::filesystem::path& folder,
                        const std::atomic<bool>* stop) const;
  void Evict() const;

  const std::filesystem::path folder_;
  const uint64_t most_bytes_;
  const FileFetcher fetch_;
  const Confinement confinement_;
};

}  // namespace leitai
