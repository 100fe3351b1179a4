#include "job/versions/engine_names.h"

#include <algorithm>
#include <iterator>

#include "base/system/url.h"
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

// A variable's value may be a secret, so its values are numbered: ",env=SEED#2". Empty if all the
// engines of this source have the same entry.
std::string VariablePart(const EngineText& engine, const std::string& entry,
                         const std::vector<EngineText>& all) {
  const std::string name = entry.substr(0, entry.find('='));
  std::vector<std::string> entries;
  bool all_have_it = true;
  for (const EngineText& other : all) {
    if (other.source != engine.source) continue;
    const std::vector<std::string> theirs = ValuesOf(other, "env");
    all_have_it = all_have_it && std::ranges::count(theirs, entry) > 0;
    for (const std::string& one : theirs) {
      if (one.substr(0, one.find('=')) == name && std::ranges::count(entries, one) == 0)
        entries.push_back(one);
    }
  }
  if (all_have_it) return "";
  if (entries.size() == 1) return ",env=" + name;
  return fmt::format(",env={}#{}", name, std::ranges::find(entries, entry) - entries.begin() + 1);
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
    if (pair.key == "env") {
      name += VariablePart(engine, pair.value, all);
      continue;
    }
    std::vector<std::string> values;
    for (const EngineText& other : all)
      std::ranges::move(ValuesOf(other, pair.key), std::back_inserter(values));
    name += fmt::format(",{}={}", pair.key, ShortPath(pair.value, values));
  }
  return WithoutCredentials(name);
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
