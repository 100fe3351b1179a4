#include "job/job_json.h"

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "job/kinds/kind.h"
#include "job/kinds/registry.h"
#include "job/report/figures.h"
#include "job/report/json.h"
#include "job/report/outcome.h"
#include "job/spec/remark.h"
#include "job/versions/stored_engine.h"
#include "leitai/v1/control.pb.h"
#include "leitai/v1/job.pb.h"
#include "leitai/v1/report.pb.h"
#include "proto/wire/convert.h"

namespace leitai {
namespace {

Json EngineJson(const v1::Engine& engine) {
  Json settings = Json::object();
  for (const v1::Setting& setting : engine.settings())
    settings[setting.name()] = NumberOrText(setting.value());
  const v1::Limits& limits = engine.limits();
  const v1::Bundle& bundle = engine.program().bundle();
  Json files = Json::array();
  for (const v1::PinnedFile* file : ListedFiles(engine.program()))
    files.push_back({{"path", file->path()}, {"sha256", file->sha256()}});
  Json variables = Json::object();
  for (const std::string& entry : engine.program().environment()) {
    const size_t sign = entry.find('=');
    variables[entry.substr(0, sign)] =
        OrNull(!engine.program().environment_is_hidden(), entry.substr(sign + 1));
  }
  const bool is_commit = !bundle.commit().empty() && !bundle.worktree();
  return {{"name", engine.name()},
          {"version", engine.version()},
          {"builtin", OrNull(std::string_view(engine.builtin().name()))},
          {"signature", OrNull(std::string_view(engine.builtin().signature()))},
          {"program", OrNull(std::string_view(engine.program().file().path()))},
          {"sha256", OrNull(std::string_view(engine.program().file().sha256()))},
          {"files", files},
          {"env", variables},
          {"commit", OrNull(is_commit, bundle.commit())},
          {"subject", OrNull(is_commit && !bundle.subject().empty(), bundle.subject())},
          {"worktree", bundle.worktree()},
          {"wine", engine.profile().under_wine()},
          {"depth", OrNull(limits.depth() > 0, limits.depth())},
          {"nodes", OrNull(limits.nodes() > 0, limits.nodes())},
          {"movetime", OrNull(limits.has_move_time(), Seconds(FromWire(limits.move_time())))},
          {"tc", OrNull(limits.has_time_control(), FromWire(limits.time_control()).Text())},
          {"settings", settings}};
}

void AddFleetJson(const v1::Job& job, Json& json) {
  const v1::Placement& placement = job.spec().placement();
  const v1::Incidents& incidents = job.incidents();
  const auto& discarded = incidents.discarded_units();
  json.update(
      {{"priority", placement.priority()},
       {"share", placement.share()},
       {"require", std::vector(placement.labels().begin(), placement.labels().end())},
       {"revoked_attempts", incidents.revoked_attempts()},
       {"verified_units", incidents.verified_units()},
       {"mismatched_units", incidents.mismatched_units()},
       {"discarded_units", std::map<std::string, uint64_t>(discarded.begin(), discarded.end())},
       {"excluded_workers", Json::array()},
       {"flagged_workers", Json::array()}});
  for (const auto& [name, cause] : std::map<std::string, std::string>(
           incidents.exclusions().begin(), incidents.exclusions().end())) {
    json["excluded_workers"].push_back({{"name", name}, {"cause", cause}});
  }
  for (const v1::FlaggedWorker& worker : job.flagged_workers())
    json["flagged_workers"].push_back({{"name", worker.name()}, {"cause", worker.cause()}});
}

}  // namespace

void AddRemarksJson(std::span<const v1::Remark> remarks, Json& json) {
  for (const char* key : {"warnings", "notes", "remarks"}) json[key] = Json::array();
  for (const v1::Remark& remark : remarks) {
    json[remark.is_warning() ? "warnings" : "notes"].push_back(RemarkText(remark));
    json["remarks"].push_back({{"code", remark.code()},
                               {"subject", OrNull(std::string_view(remark.subject()))},
                               {"is_warning", remark.is_warning()},
                               {"text", RemarkText(remark)}});
  }
}

Json JobJson(const v1::Job& job) {
  const v1::JobSpec& spec = job.spec();
  const JobKind* kind = KindOf(spec);
  Json json = {{"id", job.id()},
               {"state", StateName(job.state())},
               {"kind", kind == nullptr ? "unknown" : kind->name},
               {"name", OrNull(std::string_view(spec.name()))},
               {"note", OrNull(std::string_view(spec.note()))},
               {"created", TimeText(job.create_time())},
               {"parent", OrNull(job.parent() != 0, job.parent())},
               {"game", spec.game()},
               {"rules", RulesJson(spec.rules())},
               {"seed", spec.seed()},
               {"games", job.games()},
               {"planned_games", job.planned_games()},
               {"error", OrNull(std::string_view(job.error()))},
               {"waiting", OrNull(std::string_view(job.waiting()))}};
  AddRemarksJson(std::vector(job.remarks().begin(), job.remarks().end()), json);
  json["engines"] = Json::array();
  for (const v1::Engine& engine : spec.engines()) json["engines"].push_back(EngineJson(engine));
  json["verdict"] = OrNull(std::string_view(EnumWord(v1::Verdict_Name(job.verdict()), "VERDICT_")));
  if (IsWorkflow(spec)) json["jobs"] = Json::array();
  for (const v1::Job& step : job.jobs()) json["jobs"].push_back(step.id());
  AddFleetJson(job, json);
  if (kind != nullptr) kind->add_json(job, json);
  return json;
}

}  // namespace leitai
