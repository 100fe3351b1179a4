// Numbers as reports write them.
#pragma once

#include <cstdint>
#include <string>

#include <google/protobuf/timestamp.pb.h>

namespace leitai {

// "9,412".
std::string Thousands(uint64_t number);
// To three digits: "950", "12.3k", "4.50M".
std::string ShortNumber(double number);
// "+12.5", and "0.0" for what rounds to nothing.
std::string SignedNumber(double number);
std::string Percent(double fraction);
// "2026-01-31T12:00:00Z".
std::string TimeText(const google::protobuf::Timestamp& time);

}  // namespace leitai
