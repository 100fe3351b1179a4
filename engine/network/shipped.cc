#include "engine/network/shipped.h"

#include <map>

// Defines Name(), which gives the file's name and the bytes that the assembler has put between two
// symbols.
#define LEITAI_SHIP(Name, file)                                                                  \
  asm(".pushsection .rodata\n"                                                                   \
      "leitai_" #Name ": .incbin \"" LEITAI_NETWORKS file                                        \
      "\"\n"                                                                                     \
      "leitai_" #Name                                                                            \
      "_end:\n"                                                                                  \
      ".popsection");                                                                            \
  extern const char k##Name##Start[] asm("leitai_" #Name) __attribute__((visibility("hidden"))); \
  extern const char k##Name##End[] asm("leitai_" #Name "_end")                                   \
      __attribute__((visibility("hidden")));                                                     \
  static std::pair<std::string_view, std::string_view> Name() {                                  \
    return {file, {k##Name##Start, k##Name##End}};                                               \
  }

namespace leitai::network {

// NOLINTBEGIN(modernize-avoid-c-arrays)
LEITAI_SHIP(Xiangqi, "xiangqi.net")
LEITAI_SHIP(Gomoku, "gomoku.net")
// NOLINTEND(modernize-avoid-c-arrays)

std::string_view ShippedFile(std::string_view name) {
  return std::map<std::string_view, std::string_view>{Xiangqi(), Gomoku()}.at(name);
}

}  // namespace leitai::network
