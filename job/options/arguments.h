#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "job/options/flag.h"

namespace leitai {

// One value that the user gave.
struct Given {
  std::string text;
  // For errors: "--games", "LEITAI_DATA", "job.toml:4: games".
  std::string place;
  // What a relative path in it starts from; the working folder if empty.
  std::filesystem::path folder;
};

// What the user gave, from a command line or a job file. Call Check before reading any value.
class Arguments {
 public:
  void Add(const Flag& flag, Given value) { values_[flag.name].push_back(std::move(value)); }
  void Remove(const std::string& name) { values_.erase(name); }
  void Set(const Flag& flag, Given value) { values_[flag.name] = {std::move(value)}; }

  // Takes `other`'s values in place of ours.
  void Override(const Arguments& other);

  // Fails, and names the place, if a value does not fit its flag or a flag lacks one that it needs.
  absl::Status Check(const Flags& flags) const;

  bool Has(const Flag& flag) const { return values_.contains(flag.name); }
  // A switch may be given as off, so use Get.
  bool Has(const TypedFlag<bool>& flag) const = delete;

  const std::vector<Given>& All(const Flag& flag) const;
  // The value that counts; null if there is none.
  const Given* Last(const Flag& flag) const { return Has(flag) ? &All(flag).back() : nullptr; }

  // The value that was given.
  template <typename T>
  std::optional<T> Find(const TypedFlag<T>& flag) const {
    const Given* given = Last(flag);
    return given == nullptr ? std::nullopt : std::optional(flag.parse(given->text).value());
  }

  // That value, or else the flag's default, or else the type's.
  template <typename T>
  T Get(const TypedFlag<T>& flag) const {
    return Find(flag).value_or(flag.usual.empty() ? T() : flag.parse(flag.usual).value());
  }

  // Nothing if it is absent, or is one of the words that the flag takes in place of a path.
  std::optional<std::filesystem::path> Path(const Flag& flag) const;
  std::vector<std::string> AllWords(const Flag& flag) const;

 private:
  std::map<std::string, std::vector<Given>> values_;
};

}  // namespace leitai
