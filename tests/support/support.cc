#include "tests/support/support.h"

#include <cstdlib>
#include <fstream>
#include <thread>

#include "base/files.h"
#include "base/text.h"

namespace leitai::test {

std::filesystem::path SourcePath(std::string_view relative) {
  return std::filesystem::path(LEITAI_SOURCE_DIR) / relative;
}

std::filesystem::path BuiltPath(std::string_view relative) {
  return std::filesystem::path(LEITAI_BINARY_DIR) / relative;
}

std::filesystem::path SamplePath(std::string_view relative) {
  return SourcePath("../shared/samples") / relative;
}

std::vector<Row> ReadTable(const std::filesystem::path& path) {
  const std::string text = Must(ReadFile(path, kMebibyte));
  const std::vector<std::string_view> lines = Words(text, "\n");
  const std::vector<std::string_view> names = Split(lines.at(0), '\t');
  std::vector<Row> rows(lines.size() - 1);
  for (size_t i = 0; i < rows.size(); ++i) {
    const std::vector<std::string_view> cells = Split(lines[i + 1], '\t');
    for (size_t j = 0; j < names.size(); ++j) rows[i].emplace(names[j], cells.at(j));
  }
  EXPECT_FALSE(rows.empty()) << path;
  return rows;
}

std::vector<Row> Vectors(std::string_view name) {
  return ReadTable(SourcePath(fmt::format("tests/data/vectors/{}.tsv", name)));
}

std::string Scratch::Write(std::string_view name, std::string_view content) const {
  std::filesystem::create_directories((folder_ / name).parent_path());
  std::ofstream(folder_ / name, std::ios::binary) << content;
  return Path(name);
}

std::string Scratch::WriteScript(std::string_view name, std::string_view body) const {
  std::string path = Write(name, fmt::format("#!/bin/sh\n{}\n", body));
  std::filesystem::permissions(path, std::filesystem::perms::owner_all);
  return path;
}

bool Eventually(const std::function<bool()>& condition, Duration patience) {
  for (const TimePoint deadline = Now() + patience; Now() < deadline;) {
    if (condition()) return true;
    std::this_thread::sleep_for(10ms);
  }
  return false;
}

bool IsRunning(int pid) {
  const std::string status = ReadFile(fmt::format("/proc/{}/status", pid), kMebibyte).value_or("");
  return !status.empty() && status.find("State:\tZ") == std::string::npos;
}

}  // namespace leitai::test
