// The generator behind every seeded choice. Stored jobs depend on its exact output, so it never
// changes, and std:: distributions, which differ between libraries, are not used.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace leitai {

// SplitMix64 (Steele, Lea and Flood, "Fast splittable pseudorandom number generators", 2014).
class Random {
 public:
  constexpr explicit Random(uint64_t seed) : state_(seed) {}

  constexpr uint64_t Next() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  // From 0 to bound - 1: the high half of Next() x bound. The bias is below bound / 2^64.
  constexpr uint64_t Below(uint64_t bound) {
    return static_cast<uint64_t>(static_cast<__uint128_t>(Next()) * bound >> 64);
  }

  // From low to high, both included.
  constexpr int Between(int low, int high) { return low + static_cast<int>(Below(high - low + 1)); }

  // In [0, 1).
  constexpr double Fraction() { return static_cast<double>(Next() >> 11) * 0x1p-53; }

  template <typename Items>
  auto Pick(const Items& items) {
    return items[Below(items.size())];
  }

  template <typename T>
  void Shuffle(std::vector<T>& items) {
    for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[Below(i)]);
  }

 private:
  uint64_t state_;
};

// The seed of an independent stream, named by `seed` and `label`.
constexpr uint64_t DeriveSeed(uint64_t seed, uint64_t label) {
  return Random(Random(seed).Next() ^ label).Next();
}

}  // namespace leitai
