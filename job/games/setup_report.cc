#include "job/games/setup_report.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"
#include "job/options/flag.h"
#include "job/report/figures.h"
#include "job/report/report.h"
#include "job/report/wording.h"
#include "job/spec/program_files.h"
#include "job/spec/setup.h"
#include "job/versions/engine_text.h"
#include "job/versions/limit_flags.h"
#include "job/versions/program_spec.h"
#include "job/versions/stored_engine.h"
#include "leitai/v1/job.pb.h"

namespace leitai {
namespace {

constexpr size_t kCommitDigitsInAnswer = 7;

Wording OpeningsWording(const v1::Openings& openings) {
  if (openings.has_none()) return "";
  if (openings.has_generated())
    return Say("openings of {n} plies", {{"n", std::to_string(openings.generated().plies())}});
  return Say("{positions} from {book}", {{"positions", Amount(openings.book().size(), "position")},
                                         {"book", openings.book().name()}});
}

Wording SourceWording(const EngineSetup& engine) {
  if (!engine.is_program()) return Say("built-in {name}", {{"name", engine.type->name}});
  const v1::Program& program = engine.spec.program();
  const v1::Bundle& bundle = program.bundle();
  // Jobs of format 1 have no subject.
  const Wording commit = bundle.subject().empty()
                             ? bundle.commit()
                             : fmt::format("{:.12} \"{}\"", bundle.commit(), bundle.subject());
  if (bundle.worktree()) {
    return bundle.commit().empty()
               ? Say("the working tree")
               : Say("the working tree, on commit {commit}", {{"commit", commit}});
  }
  if (IsFromRepository(program)) return Say("commit {commit}", {{"commit", commit}});
  std::string text = ViaText(program);
  if (!MainFile(program).empty()) AppendWord(text, MainFile(program).string());
  return text;
}

Wording MarkedSource(const EngineSetup& engine) {
  if (!engine.spec.profile().under_wine()) return SourceWording(engine);
  return Say("{source}, under Wine and so not at its native speed",
             {{"source", SourceWording(engine)}});
}

// What it has besides its main file.
Wording FilesWording(const v1::Program& program) {
  constexpr size_t kMaxShownFiles = 20;
  const std::filesystem::path home = WorkingFolder(program);
  std::vector<Wording> names;
  for (const v1::PinnedFile* file : ListedFiles(program)) {
    const std::filesystem::path path = file->path();
    if (path != MainFile(program))
      names.emplace_back((IsWithin(path, home) ? path.lexically_relative(home) : path).string());
  }
  if (const size_t all = names.size(); all > kMaxShownFiles) {
    names.resize(kMaxShownFiles);
    names.push_back(Say("{n} more that --json lists", {{"n", Thousands(all - kMaxShownFiles)}}));
  }
  if (program.has_bundle() && !IsFromRepository(program) && program.bundle().files().empty())
    names.push_back(Say("all in {folder}", {{"folder", home.string()}}));
  for (const std::string& path : program.provided())
    names.push_back(Say("each machine's own {path}", {{"path", path}}));
  return List(names);
}

// One line for all the engines that have the same.
void AddForEach(const JobSetup& job, const std::function<Wording(const v1::Program&)>& list_of,
                const Wording& pattern, Section& section) {
  std::vector<std::pair<Wording, std::vector<Wording>>> groups;
  for (const v1::Engine& engine : job.spec.engines()) {
    const Wording list = list_of(engine.program());
    if (list.empty()) continue;
    const auto same = std::ranges::find(groups, list.English(),
                                        [](const auto& group) { return group.first.English(); });
    (same == groups.end() ? groups.emplace_back(list, std::vector<Wording>()) : *same)
        .second.emplace_back(engine.name());
  }
  for (const auto& [list, engines] : groups)
    section.blocks.emplace_back(
        Say(pattern.text, {{"engines", List(engines, "; ")}, {"list", list}}));
}

Wording VariablesWording(const v1::Program& program) {
  std::vector<Wording> entries;
  for (const std::string& entry : program.environment())
    entries.emplace_back(program.environment_is_hidden() ? entry + "..." : entry);
  return List(entries, " ");
}

}  // namespace

Wording LimitsWording(const std::vector<EnginePair>& limits) {
  std::vector<Wording> parts;
  for (const auto& [key, value] : limits) {
    parts.push_back(key == "depth"   ? Say("depth {n}", {{"n", value}})
                    : key == "nodes" ? Amount(*ToInt(value), "node")
                    : key == "tc"    ? Say("clock {tc}", {{"tc", value}})
                                     : Say("{time} a move", {{"time", value}}));
  }
  return List(parts);
}

Fact ConditionsFact(const JobSetup& job, bool with_limits) {
  std::vector<Wording> parts;
  const std::string title = job.game->Title();
  for (const std::string_view part : Split(title, ','))
    parts.push_back(Word(std::string(Trim(part))));
  if (with_limits) parts.push_back(LimitsWording(SharedLimits(job.spec)));
  if (job.spec.timing().scale_clock()) parts.push_back(Say("scaled by each worker's speed"));
  if (job.timed()) parts.push_back(Say("margin {time}", {{"time", ExactTime(job.margin)}}));
  parts.push_back(OpeningsWording(job.spec.openings()));
  parts.push_back(Say("seed {n}", {{"n", std::to_string(job.spec.seed())}}));
  return {Say("Played"), List(parts)};
}

Wording NameWithCommit(const v1::JobSpec& spec, const std::string& name) {
  const auto engine = std::ranges::find(spec.engines(), name, &v1::Engine::name);
  if (engine == spec.engines().end()) return name;
  const v1::Bundle& bundle = engine->program().bundle();
  if (bundle.commit().empty() || bundle.worktree()) return name;
  const std::string subject =
      bundle.subject().empty() ? "" : " \"" + Printable(bundle.subject(), 50) + "\"";
  return fmt::format("{} ({}{})", name, bundle.commit().substr(0, kCommitDigitsInAnswer), subject);
}

Section EnginesSection(const JobSetup& job, const std::vector<Wording>& roles) {
  Table table{{{Say("Engine")}, {Say("Role")}, {Say("Version")}, {Say("Limits")}, {Say("Source")}}};
  for (const EngineSetup& engine : job.engines) {
    table.rows.push_back({Styled("name", engine.spec.name()),
                          table.rows.size() < roles.size() ? roles[table.rows.size()] : "",
                          engine.spec.version(), LimitKeys(OwnLimits(job.spec, engine.spec)),
                          MarkedSource(engine)});
  }
  Section section{Say("Engines"), {table}};
  AddForEach(job, FilesWording, Say("Files of {engines}: {list}"), section);
  AddForEach(job, VariablesWording, Say("Variables of {engines}: {list}"), section);
  return section;
}

}  // namespace leitai
