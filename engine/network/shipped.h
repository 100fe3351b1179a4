#pragma once

#include <string_view>

namespace leitai::network {

// The content of a file in the folder `shipped`. Aborts if there is none of that name.
std::string_view ShippedFile(std::string_view name);

}  // namespace leitai::network
