#include "engine/search/cpu.h"

#include <cstdlib>
#include <string_view>

namespace leitai {
namespace {

bool WantsAvx2() {
  const char* choice = std::getenv("LEITAI_CPU");
  if (choice != nullptr && std::string_view(choice) == "portable") return false;
#if defined(__x86_64__)
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

}  // namespace

bool use_avx2 = WantsAvx2();

}  // namespace leitai
