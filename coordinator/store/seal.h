// SQLite does not notice a changed bit within a value, and in a result that would be a wrong
// number. So each stored message ends with its CRC-32.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <google/protobuf/message_lite.h>

namespace leitai {

std::string Seal(std::string bytes);
inline std::string Seal(const google::protobuf::MessageLite& message) {
  return Seal(message.SerializeAsString());
}

// Nothing, or false, if the bytes are not as they were sealed.
std::optional<std::string_view> Unseal(std::string_view sealed);
bool Unseal(std::string_view sealed, google::protobuf::MessageLite& message);

}  // namespace leitai
