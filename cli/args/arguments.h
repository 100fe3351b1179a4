#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/status.h"
#include "base/time.h"

namespace leitai {

// One value that the user gave.
struct Given {
  std::string text;
  // For errors: "--games", "LEITAI_DATA", "job.toml:4: games".
  std::string place;
  // What a relative path in it starts from; the working folder if empty.
  std::filesystem::path folder;
};

// What the user gave, from a command line or a job file, by the flag's name without its dashes.
// Each reader gives nothing for an absent value, and its errors name the value's place.
class Arguments {
 public:
  void Add(const std::string& name, Given value) { values_[name].push_back(std::move(value)); }

  // Takes `other`'s values in place of ours.
  void Override(const Arguments& other);

  bool Has(const std::string& name) const { return values_.contains(name); }
  const std::vector<Given>& All(const std::string& name) const;

  // The last value.
  const Given* Find(const std::string& name) const;
  std::string Text(const std::string& name, std::string_view otherwise = "") const;
  std::optional<std::filesystem::path> Path(const std::string& name) const;

  absl::StatusOr<bool> Switch(const std::string& name) const;
  absl::StatusOr<std::optional<int64_t>> Int(const std::string& name, int64_t min,
                                             int64_t max) const;
  absl::StatusOr<std::optional<double>> Number(const std::string& name, double min,
                                               double max) const;
  absl::StatusOr<std::optional<Duration>> Time(const std::string& name) const;
  // "3%" gives 0.03.
  absl::StatusOr<std::optional<double>> Fraction(const std::string& name) const;
  // In lower case; the first choice if absent.
  absl::StatusOr<std::string> Choice(const std::string& name,
                                     const std::vector<std::string>& choices) const;

 private:
  std::map<std::string, std::vector<Given>> values_;
};

}  // namespace leitai
