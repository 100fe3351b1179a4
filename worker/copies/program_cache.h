#pragma once

#include <functional>
#include <string>

#include "base/system/content_store.h"
#include "worker/copies/cache_folder.h"
#include "worker/copies/installation.h"

namespace leitai {

// Hands the content of a job's file to the sink. Unavailable means that it is worth asking again.
using FileFetcher = std::function<absl::Status(const std::string& sha256, const ChunkSink& sink,
                                               const std::atomic<bool>* stop)>;

// The files and built sources of programs, from which it makes their copies. What is missing or
// damaged is fetched or built again. Calls fail with Cancelled soon after `stop` is set.
class ProgramCache final : public Installer {
 public:
  ProgramCache(std::filesystem::path folder, uint64_t max_bytes, FileFetcher fetch,
               Confinement confinement = {})
      : trees_(std::move(folder), max_bytes),
        fetch_(std::move(fetch)),
        confinement_(std::move(confinement)) {}

  // Gets all that the program consists of, checks every byte of it, and holds it.
  absl::Status Prepare(const v1::Program& program, CacheHolds& holds,
                       const std::atomic<bool>* stop);

  absl::StatusOr<std::unique_ptr<Installation>> Install(const v1::Program& program,
                                                        const std::atomic<bool>* stop) override {
    return InstallWith(nullptr, program, stop);
  }

  // The same, with a supplier for the files that the copy lacks. It must outlive the result.
  absl::StatusOr<std::unique_ptr<Installation>> InstallWith(FileSupplier* supplier,
                                                            const v1::Program& program,
                                                            const std::atomic<bool>* stop);

  // Keeps and holds a file with this hash, and gives its path in the cache.
  absl::StatusOr<std::filesystem::path> Keep(const std::string& sha256, const ChunkSource& source,
                                             CacheHolds& holds);

  // The same for a file that the coordinator has.
  absl::StatusOr<std::filesystem::path> Fetch(const std::string& sha256, CacheHolds& holds,
                                              const std::atomic<bool>* stop);

  const Confinement& confinement() const { return confinement_; }

 private:
  absl::Status Download(const std::string& sha256, const std::filesystem::path& path,
                        const std::atomic<bool>* stop) const;
  absl::StatusOr<CacheEntry> ObtainFile(const v1::Program& program, const v1::PinnedFile& file,
                                        CacheHolds* holds, const std::atomic<bool>* stop);
  absl::StatusOr<CacheEntry> ObtainBundle(const v1::Program& program, CacheHolds* holds,
                                          const std::atomic<bool>* stop);
  // Gives the folder in which the bundle was built, if there is one.
  absl::StatusOr<std::filesystem::path> FillCopy(const v1::Program& program, const CopyFolder& copy,
                                                 const std::atomic<bool>* stop);
  absl::StatusOr<std::vector<uint64_t>> ReadUnused(const v1::Program& program,
                                                   const std::atomic<bool>* stop);

  CacheFolder trees_;
  const FileFetcher fetch_;
  const Confinement confinement_;
};

}  // namespace leitai
