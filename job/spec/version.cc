#include "job/spec/version.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include <google/protobuf/util/message_differencer.h>

#include "base/files.h"
#include "base/system/sha256.h"
#include "base/text.h"
#include "job/spec/program_files.h"
#include "job/spec/remark.h"
#include "leitai/v1/report.pb.h"

namespace leitai {
namespace {

namespace fs = std::filesystem;

constexpr size_t kVersionIdLength = 16;

// Each fact has its length before it, so that no two lists of facts give the same text.
std::string Fact(std::string_view kind, std::string_view name, std::string_view value) {
  return fmt::format("{} {}:{} {}:{}\n", kind, name.size(), name, value.size(), value);
}

// Collects what a program's id is a hash of, with no absolute path of its files.
class ProgramFacts {
 public:
  explicit ProgramFacts(const v1::Program& program)
      : program_(program), home_(Real(WorkingFolder(program))) {
    for (const v1::PinnedFile* file : PinnedFiles(program))
      hashes_[Real(file->path())] = file->sha256();
    for (const v1::PinnedFile& file : program.bundle().files())
      hashes_[Real(file.path())] = file.sha256();
  }

  std::set<std::string> Collect(const v1::Engine& engine) {
    AddCommand();
    for (const v1::PinnedFile& file : program_.files()) {
      if (!file.option().empty()) Add("setting", OptionKey(file.option()), Portable(file.path()));
    }
    for (const v1::Setting& setting : engine.settings())
      Add("setting", OptionKey(setting.name()), Portable(setting.value()));
    if (program_.threads() > 0) Add("threads", "", std::to_string(program_.threads()));
    if (program_.memory_bytes() > 0) Add("memory", "", std::to_string(program_.memory_bytes()));
    if (program_.restart()) Add("restart", "", "");
    for (const std::string& path : program_.provided()) Add("provided", NameOf(path), "");
    // A file that the program is told of counts by its content alone, and any other by its name
    // too.
    for (const auto& [path, hash] : hashes_) {
      if (!told_of_.contains(path)) Add("file", NameOf(path), hash);
    }
    for (const v1::Link& link : program_.found().links()) {
      const fs::path target = Real(link.path());
      if (hashes_.contains(target) && !told_of_.contains(target))
        Add("link", NameOf(link.path()), hashes_[target]);
    }
    return facts_;
  }

 private:
  void Add(std::string_view kind, std::string_view name, std::string_view value) {
    facts_.insert(Fact(kind, name, value));
  }

  void AddCommand() {
    const v1::Bundle& bundle = program_.bundle();
    if (program_.has_bundle() && bundle.files().empty())
      Add("bundle", bundle.build(), bundle.sha256());
    Add("program", "", Portable(MainFile(program_).string()));
    for (int i = 0; i < program_.via_size(); ++i) {
      Add("via", std::to_string(i),
          i == 0 ? fs::path(program_.via(0)).filename().string() : Portable(program_.via(i)));
    }
    for (int i = 0; i < program_.arguments_size(); ++i)
      Add("argument", std::to_string(i), Portable(program_.arguments(i)));
    std::map<std::string, std::string> variables;
    for (const std::string& entry : program_.environment())
      variables[entry.substr(0, entry.find('='))] = Portable(entry);
    for (const auto& [name, entry] : variables) Add("variable", name, entry);
  }

  fs::path Real(const fs::path& path) const { return RealPathIn(program_, path); }

  std::string NameOf(const fs::path& path) const {
    return IsWithin(path, home_) ? path.lexically_relative(home_) : path.filename();
  }

  std::string Portable(const std::string& text) {
    const std::string_view written = PathIn(text);
    if (written.empty()) return text;
    const std::string before = text.substr(0, text.size() - written.size());
    const fs::path path = Real(written);
    if (const auto known = hashes_.find(path); known != hashes_.end()) {
      told_of_.insert(path);
      return before + known->second;
    }
    return IsWithin(path, home_) ? before + NameOf(path) : text;
  }

  const v1::Program& program_;
  const fs::path home_;
  std::map<fs::path, std::string> hashes_;
  std::set<fs::path> told_of_;
  std::set<std::string> facts_;
};

}  // namespace

std::string VersionId(const v1::Engine& engine) {
  std::set<std::string> facts;
  if (engine.has_program()) {
    facts = ProgramFacts(engine.program()).Collect(engine);
  } else {
    facts.insert(Fact("builtin", engine.builtin().name(), engine.builtin().signature()));
    for (const v1::Setting& setting : engine.settings())
      facts.insert(Fact("setting", setting.name(), setting.value()));
  }
  return Sha256(Join({facts.begin(), facts.end()}, "")).substr(0, kVersionIdLength);
}

bool IsVersionId(std::string_view text) {
  return text.size() == kVersionIdLength &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

void AddMissingVersions(v1::JobSpec& spec) {
  for (v1::Engine& engine : *spec.mutable_engines()) {
    if (engine.version().empty()) engine.set_version(VersionId(engine));
  }
}

std::vector<v1::Remark> SameVersionWarnings(const v1::JobSpec& spec) {
  std::vector<v1::Remark> warnings;
  for (const v1::Engine& engine : spec.engines()) {
    const v1::Engine& first = *std::ranges::find_if(spec.engines(), [&](const v1::Engine& other) {
      return other.version() == engine.version() &&
             google::protobuf::util::MessageDifferencer::Equivalent(other.limits(),
                                                                    engine.limits());
    });
    if (&first == &engine) continue;
    const RemarkValues values = {
        {"subject", engine.name()}, {"text", first.name()}, {"version", engine.version()}};
    warnings.push_back(
        engine.has_program() && !engine.program().bundle().worktree() &&
                !first.program().bundle().worktree()
            ? Warning("same_version",
                      "{text} and {subject} are the same version, {version}, under the same "
                      "limits; to test uncommitted work, use git= with ref=WORKTREE",
                      values)
            : Warning("same_version",
                      "{text} and {subject} are the same version, {version}, under the same limits",
                      values));
  }
  return warnings;
}

std::string OptionKey(std::string_view name) {
  std::string key = Lower(name);
  std::ranges::replace(key, '_', ' ');
  return key;
}

}  // namespace leitai
