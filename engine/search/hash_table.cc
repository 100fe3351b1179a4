#include "engine/search/hash_table.h"

#include <sys/mman.h>

#include <new>

namespace leitai {

HashTable::HashTable(int megabytes) : size_((size_t{1} << 20) * megabytes / sizeof(Bucket)) {
  if (size_ == 0) return;
  const size_t bytes = size_ * sizeof(Bucket);
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  // Fewer page faults and TLB misses, where the system agrees.
  madvise(memory, bytes, MADV_HUGEPAGE);
  buckets_ = static_cast<Bucket*>(memory);
}

HashTable::~HashTable() {
  if (buckets_ != nullptr) munmap(buckets_, size_ * sizeof(Bucket));
}

}  // namespace leitai
