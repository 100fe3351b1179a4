#pragma once

#include <cstdint>

#include "base/files.h"
#include "base/status.h"

namespace leitai {

// A set of 64-bit keys in a file that has no name, under $TMPDIR or /var/tmp. However many it has,
// it needs the same memory and the same time for each, and up to about 40 bytes of disk.
class KeySet {
 public:
  static absl::StatusOr<KeySet> Create();

  // Returns whether the key is new.
  absl::StatusOr<bool> Add(uint64_t key);

 private:
  KeySet(Descriptor file, uint64_t multiplier) : file_(std::move(file)), multiplier_(multiplier) {}

  // Splits each bucket in two.
  absl::Status Grow();

  // A hash table of 2^`bits_` buckets. A key is stored times the odd `multiplier_`, which loses
  // nothing, in the bucket that the product's top bits name. 0 marks a free place.
  Descriptor file_;
  uint64_t multiplier_;
  int bits_ = 8;
  bool has_zero_ = false;
};

}  // namespace leitai
