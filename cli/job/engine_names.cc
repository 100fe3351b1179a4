#include "cli/job/engine_names.h"

#include <algorithm>

#include "base/text.h"

namespace leitai {
namespace {

// The last `parts` parts of a path.
std::string_view PathTail(std::string_view path, int parts) {
  size_t start = path.size();
  for (; parts > 0 && start != std::string_view::npos && start > 0; --parts) {
    start = path.rfind('/', start - 1);
  }
  return start < path.size() ? path.substr(start + 1) : path;
}

// As little of a path as tells it from the others.
std::string ShortPath(const std::string& path, const std::vector<std::string>& others) {
  if (!path.starts_with('/')) return path;
  const auto all_parts = std::ranges::count(path, '/');
  int parts = 1;
  const auto clashes = [&](const std::string& other) {
    return other != path && PathTail(other, parts) == PathTail(path, parts);
  };
  while (parts < all_parts && std::ranges::any_of(others, clashes)) ++parts;
  return std::string(PathTail(path, parts));
}

std::vector<std::string> ValuesOf(const EngineText& engine, const std::string& key) {
  std::vector<std::string> values;
  for (const EnginePair& pair : engine.pairs) {
    if (EqualsIgnoreCase(pair.key, key)) values.push_back(pair.value);
  }
  return values;
}

// Limits can be compared between any two engines, and other keys only between two of one source.
bool SetsApart(const EngineText& engine, const std::string& key, const EngineText& other) {
  const std::vector<std::string> theirs = ValuesOf(other, key);
  return (other.source == engine.source || (IsLimitKey(key) && !theirs.empty())) &&
         theirs != ValuesOf(engine, key);
}

std::string DefaultName(const EngineText& engine, const std::vector<EngineText>& all) {
  std::vector<std::string> sources(all.size());
  std::ranges::transform(all, sources.begin(), &EngineText::source);
  std::string name = ShortPath(engine.source, sources);
  for (const EnginePair& pair : engine.pairs) {
    if (std::ranges::none_of(
            all, [&](const EngineText& other) { return SetsApart(engine, pair.key, other); })) {
      continue;
    }
    std::vector<std::string> values;
    for (const EngineText& other : all)
      std::ranges::move(ValuesOf(other, pair.key), std::back_inserter(values));
    name += fmt::format(",{}={}", pair.key, ShortPath(pair.value, values));
  }
  return name;
}

}  // namespace

std::vector<std::string> NameEngines(const std::vector<EngineText>& engines) {
  std::vector<std::string> names;
  for (const EngineText& engine : engines) {
    const std::string given = engine.Find("name");
    names.push_back(given.empty() ? DefaultName(engine, engines) : given);
  }
  return names;
}

}  // namespace leitai
