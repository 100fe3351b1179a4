#include "job/kinds/build/range_flags.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/system/url.h"
#include "base/text.h"
#include "job/games/match_flags.h"
#include "job/kinds/speed/kind.h"
#include "job/report/figures.h"
#include "job/versions/commit_range.h"
#include "job/versions/engine_spec.h"
#include "job/versions/stored_engine.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

const auto kTagsFlag =
    SwitchFlag({.name = "tags",
                .help = "between the range's ends, take only the commits that have a tag",
                .field = "range.only_tags"});

const TypedFlag<std::set<int>> kRangeDepthsFlag(
    {.name = "depths",
     .help = "time commits to the last of these depths that both finish",
     .placeholder = "LIST",
     .otherwise = "--depth, or else one that takes the first commit about 30 ms",
     .stored = [](const v1::JobSpec& spec) { return DepthsTexts(spec.range().speed()); }},
    ParseDepths);

EngineText WithRef(EngineText engine, const std::string& ref) {
  std::erase_if(engine.pairs, [](const EnginePair& pair) { return pair.key == "ref"; });
  engine.pairs.push_back({"ref", ref});
  return engine;
}

std::vector<std::string> StoredRangeOperands(const v1::JobSpec& spec) {
  std::vector<std::string> operands;
  const v1::CommitRange& range = spec.range();
  std::vector<std::string> refs(range.refs().begin(), range.refs().end());
  if (!range.follow().empty() && !refs.empty())
    refs.back() = refs.back().substr(0, refs.back().find("..")) + ".." + range.follow();
  for (const std::string& ref : refs)
    operands.push_back(WithRef(TextOf({.spec = spec.engines(0)}), ref).ToString());
  return operands;
}

// An earlier job has the commits if the refs are whole hashes, and the repository is then not
// needed.
absl::Status ListCommits(const std::vector<WrittenEngine>& written,
                         const std::vector<v1::JobSpec>& earlier, bool follows,
                         ProgramSources& sources, v1::CommitRange& range) {
  const auto ref_of = [](const WrittenEngine& engine) { return engine.text.Find("ref"); };
  for (const v1::JobSpec& spec : earlier) {
    const v1::CommitRange& known = spec.range();
    if (follows || !known.follow().empty() || known.only_tags() != range.only_tags() ||
        !std::ranges::equal(known.refs(), written, {}, {}, ref_of))
      continue;
    *range.mutable_refs() = known.refs();
    *range.mutable_commits() = known.commits();
    for (v1::Commit& commit : *range.mutable_commits()) commit.clear_sha256();
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const GitRepository* git, sources.Repository(written.front().text.Find("git")));
  for (const WrittenEngine& engine : written) {
    ASSIGN_OR_RETURN(const std::string last, At("ref", AddCommits(*git, ref_of(engine), range)));
    if (follows) range.set_follow(last);
  }
  if (follows && range.commits().rbegin()->hash().starts_with(range.follow()))
    return BadInput("--follow needs a range that ends in a branch, such as ref=v1.0..main");
  return absl::OkStatus();
}

void TakeStoredSources(const std::vector<v1::JobSpec>& earlier, v1::JobSpec& spec) {
  const v1::Program& program = spec.engines(0).program();
  std::map<std::string, std::string> archives = {
      {program.bundle().commit(), program.bundle().sha256()}};
  for (const v1::JobSpec& other : earlier) {
    if (other.engines().empty() ||
        !std::ranges::equal(other.engines(0).program().provided(), program.provided()))
      continue;
    for (const v1::Commit& commit : other.range().commits())
      archives.emplace(commit.hash(), commit.sha256());
  }
  for (v1::Commit& commit : *spec.mutable_range()->mutable_commits())
    commit.set_sha256(archives[commit.hash()]);
}

}  // namespace

Flag RangeOperands() {
  Flag operands = kEngineOperands;
  operands.help = "a program with git= and build=, and with ref=A..B or ref={A,B,C}";
  operands.stored = StoredRangeOperands;
  return operands;
}

Flags RangeFlags() {
  return Flags{kTagsFlag} +
         Grouped("Timing two commits",
                 {kRangeDepthsFlag,
                  PercentFlag(100, {.name = "max-slowdown",
                                    .help = "a change in the time to depth counts only beyond this",
                                    .usual = "3%",
                                    .field = "range.speed.max_slowdown"}),
                  PercentFlag(1, {.name = "precision",
                                  .help = "take samples until each ratio is known this well",
                                  .usual = "1%",
                                  .field = "range.speed.precision"}),
                  TimeFlag({.name = "max-time",
                            .help = "stop after this long, once there are 20 samples",
                            .usual = "10s",
                            .field = "range.speed.max_time"})});
}

absl::Status ReadRange(const JobRequest& request, bool follows, Submission& submission) {
  constexpr int64_t kQuicklyPacked = 40;
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(request.arguments));
  ASSIGN_OR_RETURN(const std::vector<WrittenEngine> written,
                   ReadWrittenEngines(game->type(), request.arguments));
  const auto differs = [&](const WrittenEngine& engine) {
    return WithRef(engine.text, "").ToString() != WithRef(written.front().text, "").ToString();
  };
  if (written.empty() || written.front().text.Find("git").empty() ||
      std::ranges::any_of(written, differs))
    return BadInput(
        "name one engine with a range of its commits, such as "
        "'eng,git=.,ref=v1.0..main,build=make'");
  ASSIGN_OR_RETURN(const std::vector<v1::JobSpec> earlier,
                   request.earlier ? request.earlier() : std::vector<v1::JobSpec>());
  v1::CommitRange& range = *submission.spec.mutable_range();
  if (follows && range.only_tags())
    return BadInput("--follow tests every new commit, and does not go with --tags");
  RETURN_IF_ERROR(
      At(written.front().place, ListCommits(written, earlier, follows, request.sources, range)));
  if (range.commits_size() < 2 && !follows)
    return BadInput(
        "the range has one commit; write ref=A..B for A and the commits from there to B");
  const std::set<int> depths = request.arguments.Get(kRangeDepthsFlag);
  range.mutable_speed()->mutable_depths()->Assign(depths.begin(), depths.end());

  Arguments first = request.arguments;
  first.Remove(kEachFlag.name);
  first.Set(kEngineOperands, {WithRef(written.front().text, range.commits(0).hash()).ToString(),
                              written.front().place, written.front().folder});
  RETURN_IF_ERROR(ReadMatch(first, request.sources, submission));

  TakeStoredSources(earlier, submission.spec);
  if (const int64_t unpacked = std::ranges::count(range.commits(), "", &v1::Commit::sha256);
      unpacked > kQuicklyPacked)
    request.notify(fmt::format("reading {} commits", Thousands(unpacked)));
  return PackCommits(written.front().text.Find("git"), submission.spec.engines(0).program(),
                     request.sources, range);
}

v1::Workload RangeWorkload(v1::Measure by) {
  v1::Workload workload;
  workload.set_alone(by == v1::MEASURE_SPEED);
  workload.set_depth(by == v1::MEASURE_SPEED ? 1 : 0);
  return workload;
}

}  // namespace leitai
