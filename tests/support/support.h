// What all tests share.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/files.h"
#include "base/time.h"

namespace leitai::test {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

std::filesystem::path SourcePath(std::string_view relative);
std::filesystem::path BuiltPath(std::string_view relative);

// Other people's files, which may be absent: see SKIP_WITHOUT_SAMPLES.
std::filesystem::path SamplePath(std::string_view relative);

// The rows of a tab-separated file, by the names in its header.
using Row = std::map<std::string, std::string>;
std::vector<Row> ReadTable(const std::filesystem::path& path);
std::vector<Row> Vectors(std::string_view name);

// A folder that lasts as long as the object.
class Scratch {
 public:
  std::string Path(std::string_view name) const { return folder_ / name; }

  // Each returns the file's path.
  std::string Write(std::string_view name, std::string_view content) const;
  std::string WriteScript(std::string_view name, std::string_view body) const;

 private:
  std::unique_ptr<TemporaryFolder> owner_ = TemporaryFolder::Create().value();
  std::filesystem::path folder_ = owner_->path();
};

// Returns whether `condition` came true in time.
bool Eventually(const std::function<bool()>& condition, Duration patience = 60s);

// A zombie is not running.
bool IsRunning(int pid);

// The value, or a failed test that says why there is none.
template <typename T>
T Must(absl::StatusOr<T> value) {
  if (!value.ok()) throw std::runtime_error(value.status().ToString());
  return *std::move(value);
}

inline void Must(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

// The error's message; empty if there is no error.
inline std::string ErrorOf(const absl::Status& status) { return MessageOf(status); }
template <typename T>
std::string ErrorOf(const absl::StatusOr<T>& value) {
  return MessageOf(value.status());
}

}  // namespace leitai::test

#define SKIP_WITHOUT_SAMPLES()                                  \
  if (!std::filesystem::exists(::leitai::test::SamplePath(""))) \
  GTEST_SKIP() << "there is no ../shared/samples folder"
