// libFuzzer's entry. LEITAI_FUZZ_TARGET names the target.
#include "base/files.h"
#include "fuzz.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const leitai::fuzz::Body kBody =
      leitai::fuzz::Targets().at(leitai::EnvironmentValue("LEITAI_FUZZ_TARGET"));
  kBody({reinterpret_cast<const char*>(data), size});
  return 0;
}
