#include "dashboard/routes/repositories.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/encoding.h"
#include "base/system/text_file.h"
#include "base/text.h"
#include "dashboard/routes/json_body.h"
#include "job/job_file.h"
#include "job/options/game_flags.h"
#include "job/options/toml_text.h"
#include "job/spec/program_files.h"
#include "job/submission.h"
#include "job/versions/engine_spec.h"
#include "job/versions/flag_sweep.h"
#include "job/versions/limit_flags.h"

namespace leitai {
namespace {

// The flags that the form has, beside the refs. None can name a program or a file.
const std::vector<std::string>& FormFlags() {
  static const std::vector<std::string> kNames = {"tc", "nodes", "then", "bounds", "name", "note"};
  return kNames;
}

absl::StatusOr<std::string> TakeText(toml::table& table, const std::string& key,
                                     const std::string& usual) {
  if (!table.contains(key)) return usual;
  ASSIGN_OR_RETURN(std::string text, At(key, ScalarText(*table.get(key))));
  table.erase(key);
  return text;
}

absl::StatusOr<ListedRepository> ReadRepository(const std::string& name, toml::table& table,
                                                const std::filesystem::path& path) {
  const std::string place =
      fmt::format("{}:{}: {}", path.string(), table.source().begin.line, name);
  ListedRepository repository{name};
  ASSIGN_OR_RETURN(const std::string engine, At(place, TakeText(table, "engine", "")));
  ASSIGN_OR_RETURN(repository.base, At(place, TakeText(table, "base", "HEAD")));
  table.insert_or_assign("kind", "sprt");
  ASSIGN_OR_RETURN(repository.test, ReadJobTable(table, path));
  Arguments& arguments = repository.test.arguments;
  const bool has_engines = arguments.Has(kEngineOperands);
  arguments.Set(kEngineOperands, {engine, place, ResolvePath(path.string()).parent_path()});
  ASSIGN_OR_RETURN(const std::vector<VariantArguments> variants,
                   ExpandFlagSweeps(repository.test.kind->flags, arguments));
  for (const VariantArguments& variant : variants)
    RETURN_IF_ERROR(variant.arguments.Check(repository.test.kind->flags));
  ASSIGN_OR_RETURN(const std::shared_ptr<const Game> game, ReadGame(variants.front().arguments));
  std::vector<WrittenEngine> written;
  if (Lower(engine).find("git=") != std::string::npos) {
    ASSIGN_OR_RETURN(written, ReadWrittenEngines(game->type(), arguments));
  }
  if (has_engines || written.size() != 1 || written[0].text.Find("git").empty() ||
      !written[0].text.Find("ref").empty())
    return BadInput(
        "{}: it needs one engine with git= and no ref=, such as engine = "
        "\"eng,git=/srv/eng.git,build=make\"",
        place);
  repository.engine = std::move(written[0].text);
  arguments.Remove(kEngineOperands.name);
  arguments.Remove(kEachFlag.name);
  return repository;
}

// A branch, a tag or a hash. Anything else that git reads in a revision, and the working tree, are
// not for the page to ask for.
absl::Status CheckRef(const std::string& ref) {
  constexpr size_t kMaxRefBytes = 150;
  const bool is_plain = ref == Printable(ref, kMaxRefBytes) &&
                        ref.find_first_of(" :?*[\\") == std::string::npos &&
                        ref.find("..") == std::string::npos && ref.find("@{") == std::string::npos;
  if (is_plain && !ref.empty() && !ref.starts_with('-') && !ref.starts_with('~') &&
      ref != kWorktreeRef)
    return absl::OkStatus();
  return BadInput("{} is not the name of a branch, a tag or a commit", Quoted(ref));
}

absl::StatusOr<Arguments> TestArguments(const ListedRepository& repository, const JsonBody& body) {
  Arguments arguments = repository.test.arguments;
  Arguments asked;
  for (const std::string& name : FormFlags()) {
    ASSIGN_OR_RETURN(const std::string text, body.Text(name));
    // A field that the form shows filled in, and that comes back empty, was cleared.
    if (body.Has(name) && name != "bounds") arguments.Remove(name);
    if (Trim(text).empty()) continue;
    const Flag& flag = *FindFlag(repository.test.kind->flags, name);
    for (const std::string& other : flag.outdates) arguments.Remove(other);
    asked.Add(flag, {std::string(Trim(text)), name});
  }
  arguments.Override(asked);
  for (const std::string key : {"ref", "base"}) {
    ASSIGN_OR_RETURN(const std::string text, body.Text(key));
    const std::string ref =
        Trim(text).empty() && key == "base" ? repository.base : std::string(Trim(text));
    RETURN_IF_ERROR(At(key, CheckRef(ref)));
    EngineText engine = repository.engine;
    std::erase_if(engine.pairs, [](const EnginePair& pair) { return pair.key == "name"; });
    engine.pairs.insert(engine.pairs.end(), {{"ref", ref}, {"name", ref}});
    arguments.Add(kEngineOperands, {engine.ToString(), key});
  }
  if (arguments.All(kEngineOperands)[0].text == arguments.All(kEngineOperands)[1].text)
    return BadInput("the branch to test is the base itself");
  return arguments;
}

}  // namespace

absl::StatusOr<std::vector<ListedRepository>> ReadRepositories(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const std::string text, ReadTextFile(path, kMaxJobFileBytes));
  ASSIGN_OR_RETURN(toml::table file, ParseToml(text, path));
  std::vector<ListedRepository> repositories;
  for (const auto& [name, node] : Entries(file)) {
    if (!node->is_table())
      return BadInput("{}:{}: each repository is a table, such as [mine], with its keys below it",
                      path.string(), node->source().begin.line);
    ASSIGN_OR_RETURN(repositories.emplace_back(),
                     ReadRepository(name, *file.get(name)->as_table(), path));
  }
  return repositories;
}

Json RepositoriesJson(const std::vector<ListedRepository>& repositories) {
  Json list = Json::array();
  for (const ListedRepository& repository : repositories) {
    Json json = {{"name", repository.name}, {"base", repository.base}, {"flags", Json::object()}};
    for (const std::string& name : FormFlags()) {
      if (const Given* given = repository.test.arguments.Last({.name = name}))
        json["flags"][name] = given->text;
    }
    list.push_back(std::move(json));
  }
  return {{"repositories", std::move(list)}};
}

absl::StatusOr<v1::Job> SubmitBranchTest(const std::vector<ListedRepository>& repositories,
                                         std::string_view request, ControlClient& control) {
  std::vector<std::string> keys = {"repository", "ref", "base", "request_id"};
  keys.insert(keys.end(), FormFlags().begin(), FormFlags().end());
  ASSIGN_OR_RETURN(const JsonBody body, JsonBody::Parse(request, keys));
  ASSIGN_OR_RETURN(const std::string name, body.Text("repository"));
  const auto repository = std::ranges::find(repositories, name, &ListedRepository::name);
  if (repository == repositories.end())
    return BadInput("repository: the coordinator's --repositories does not list {}", Quoted(name));
  ASSIGN_OR_RETURN(const Arguments arguments, TestArguments(*repository, body));

  ProgramSources sources;
  ASSIGN_OR_RETURN(Submission submission,
                   ReadSubmission(*repository->test.kind, {arguments, sources}));
  ASSIGN_OR_RETURN(submission.request_id, body.Text("request_id"));
  // A commit has only its source and the files that were named, whatever lies on a worker's disk.
  const auto close_files = [](v1::JobSpec& spec) {
    for (v1::Engine& engine : *spec.mutable_engines()) engine.mutable_program()->mutable_found();
  };
  close_files(submission.spec);
  for (v1::Variant& variant : *submission.spec.mutable_variants())
    close_files(*variant.mutable_spec());
  for (const std::string& hash : TravellingFiles(submission.spec))
    RETURN_IF_ERROR(control.Upload(hash, sources.PathOf(hash)));
  return control.Submit(submission);
}

}  // namespace leitai
