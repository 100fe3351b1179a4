// Runs hot code as compiled for the best instruction set that this processor has. Every path is
// built from the same source, so all give the same results.
#pragma once

namespace leitai {

// Whether the AVX2 and BMI2 path is in use: at first, if the processor has both and $LEITAI_CPU is
// not "portable". Clear it only while no search runs.
extern bool use_avx2;

template <typename Work>
[[gnu::flatten, gnu::noinline]] auto OnPortablePath(Work work) {
  return work();
}

#if defined(__x86_64__)
template <typename Work>
[[gnu::flatten, gnu::target("avx2,bmi,bmi2")]] auto OnAvx2Path(Work work) {
  return work();
}
#endif

// Calls `work`, which is compiled once for each path, with all that can be inlined into it.
template <typename Work>
auto OnBestPath(Work work) {
#if defined(__x86_64__)
  if (use_avx2) return OnAvx2Path(work);
#endif
  return OnPortablePath(work);
}

}  // namespace leitai
