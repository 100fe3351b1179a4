#include "base/system/key_set.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "base/system/sha256.h"

namespace leitai {
namespace {

using Bucket = std::array<uint64_t, 64>;

std::string KeyFolder() {
  // /tmp is often memory.
  const std::string given = EnvironmentValue("TMPDIR");
  return given.empty() ? "/var/tmp" : given;
}

absl::Status KeyFileFailure() {
  return Shortage("cannot use a temporary file in {}: {}; $TMPDIR names another folder",
                  KeyFolder(), ErrnoText());
}

absl::StatusOr<Descriptor> NamelessFile() {
  std::string path = KeyFolder() + "/leitai-XXXXXX";
  Descriptor file(mkostemp(path.data(), O_CLOEXEC));
  if (!file.valid() || unlink(path.c_str()) != 0) return KeyFileFailure();
  return file;
}

}  // namespace

absl::StatusOr<KeySet> KeySet::Create() {
  ASSIGN_OR_RETURN(Descriptor file, NamelessFile());
  return KeySet(std::move(file), SecretNumber() | 1);
}

absl::StatusOr<bool> KeySet::Add(uint64_t key) {
  if (key == 0) return !std::exchange(has_zero_, true);
  key *= multiplier_;
  while (true) {
    // What lies past the file's end stays free.
    Bucket bucket{};
    const auto start = static_cast<off_t>((key >> (64 - bits_)) * sizeof bucket);
    if (pread(file_.get(), bucket.data(), sizeof bucket, start) < 0) return KeyFileFailure();
    for (size_t i = 0; i < bucket.size(); ++i) {
      if (bucket[i] == key) return false;
      if (bucket[i] != 0) continue;
      if (pwrite(file_.get(), &key, sizeof key, start + i * sizeof key) != sizeof key)
        return KeyFileFailure();
      return true;
    }
    RETURN_IF_ERROR(Grow());
  }
}

absl::Status KeySet::Grow() {
  constexpr size_t kAtOnce = 256;
  ASSIGN_OR_RETURN(Descriptor larger, NamelessFile());
  for (size_t first = 0; first < size_t{1} << bits_; first += kAtOnce) {
    std::vector<Bucket> wholes(kAtOnce);
    std::vector<Bucket> halves(2 * kAtOnce);
    if (pread(file_.get(), wholes.data(), kAtOnce * sizeof(Bucket), first * sizeof(Bucket)) < 0)
      return KeyFileFailure();
    for (size_t i = 0; i < kAtOnce; ++i) {
      std::array<size_t, 2> filled{};
      for (const uint64_t key : wholes[i]) {
        const size_t half = (key >> (63 - bits_)) & 1;
        if (key != 0) halves[2 * i + half][filled[half]++] = key;
      }
    }
    const std::string_view bytes(reinterpret_cast<const char*>(halves.data()),
                                 halves.size() * sizeof(Bucket));
    if (!WriteAll(larger.get(), bytes).ok()) return KeyFileFailure();
  }
  file_ = std::move(larger);
  ++bits_;
  return absl::OkStatus();
}

}  // namespace leitai
