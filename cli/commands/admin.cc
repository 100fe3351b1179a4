// The commands about a fleet's workers and tokens.
#include <fcntl.h>

#include "base/encoding.h"
#include "base/text.h"
#include "cli/client/venue.h"
#include "cli/commands/commands.h"
#include "cli/output/catalog_json.h"
#include "cli/output/job_text.h"
#include "cli/output/table.h"
#include "proto/wire/convert.h"
#include "proto/wire/tokens.h"

namespace leitai {
namespace {

using FleetAction = std::function<absl::StatusOr<ExitStatus>(const Arguments&, Venue&)>;

// A command that has the operand `name` needs it.
Command FleetCommand(Command command, FleetAction action) {
  command.flags = command.flags + VenueFlags() + Flags{kJsonFlag};
  command.run = [needed = command.operands, action = std::move(action)](
                    const Arguments& arguments) -> absl::StatusOr<ExitStatus> {
    if (needed && !arguments.Has(needed->name)) return BadInput("give {}", needed->help);
    ASSIGN_OR_RETURN(const std::unique_ptr<Venue> venue, Venue::OpenFleet(arguments));
    return action(arguments, *venue);
  };
  return command;
}

absl::StatusOr<ExitStatus> ListWorkers(const Arguments& arguments, Venue& venue) {
  ASSIGN_OR_RETURN(const std::vector<v1::Worker> workers, venue.control().Workers());
  Json json = {{"workers", Json::array()}};
  Table table({"Worker", "State", ">Slots", ">Leases", ">Games", ">Games/s", ">Forfeits", "Version",
               "Processor", "Labels"});
  std::string flags;
  int64_t slots = 0;
  for (const v1::Worker& worker : workers) {
    json["workers"].push_back(WorkerJson(worker));
    table.AddRow({worker.name(), json["workers"].back()["state"], std::to_string(worker.slots()),
                  std::to_string(worker.leases()), std::to_string(worker.games()),
                  ShortNumber(worker.games_per_second()), std::to_string(worker.forfeits()),
                  worker.version(), worker.cpu(),
                  Join({worker.labels().begin(), worker.labels().end()}, ",")});
    for (const std::string& flag : worker.flags())
      flags += fmt::format("warning: {}: {}\n", worker.name(), Printable(flag));
    slots += worker.slots();
  }
  const std::string total =
      venue.is_local()
          ? fmt::format("No coordinator is running on {}; --coordinator names one.\n",
                        DataFolderOf(arguments).string())
          : fmt::format("{} with {}\n", Count(std::ssize(workers), "worker"), Count(slots, "slot"));
  return PrintResult(arguments, json, (workers.empty() ? "" : table.Text() + "\n" + flags) + total);
}

absl::StatusOr<ExitStatus> Confirm(const Arguments& arguments, const absl::Status& status,
                                   std::string_view outcome) {
  RETURN_IF_ERROR(status);
  const std::string name = arguments.Text("name");
  return PrintResult(arguments, {{"name", name}}, fmt::format("{} {}\n", Printable(name), outcome));
}

absl::StatusOr<ExitStatus> IssueToken(const Arguments& arguments, Venue& venue) {
  if (!arguments.Has("role")) return BadInput("say what the token is for, with --role");
  ASSIGN_OR_RETURN(const std::string word, arguments.Choice("role", {"admin", "reader", "worker"}));
  v1::Role role{};
  v1::Role_Parse("ROLE_" + Upper(word), &role);
  const std::string name = arguments.Text("name");
  ASSIGN_OR_RETURN(const std::string secret, venue.control().IssueToken(name, role));
  const std::optional<std::filesystem::path> output = arguments.Path("output");
  if (!output)
    return PrintResult(arguments, {{"name", name}, {"role", word}, {"token", secret}},
                       secret + "\n");
  const Descriptor file(open(output->c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file.valid() || !WriteAll(file.get(), secret + "\n").ok()) {
    const std::string cause = ErrnoText();
    RETURN_IF_ERROR(venue.control().RevokeToken(name));
    return BadInput("cannot write {}: {}", output->string(), cause);
  }
  return PrintResult(arguments, {{"name", name}, {"role", word}, {"token", nullptr}},
                     fmt::format("The token {} is in {}\n", name, output->string()));
}

absl::StatusOr<ExitStatus> ListTokens(const Arguments& arguments, Venue& venue) {
  ASSIGN_OR_RETURN(const v1::ListTokensResponse listed, venue.control().Tokens());
  Json json = {{"tokens", Json::array()}};
  Table table({"Token", "Role", "Issued, or its file"});
  for (const v1::Token& token : listed.tokens()) {
    const std::string issued = token.has_issue_time() ? TimeText(token.issue_time()) : "";
    json["tokens"].push_back({{"name", token.name()},
                              {"role", RoleName(token.role())},
                              {"issued", OrNull(std::string_view(issued))},
                              {"file", OrNull(std::string_view(token.file()))}});
    table.AddRow({token.name(), RoleName(token.role()), issued + token.file()});
  }
  return PrintResult(arguments, json, table.Text());
}

}  // namespace

Command WorkersCommand() {
  const Flag worker = {"name", "NAME", "the worker's name"};
  return FleetCommand(
      {.name = "workers",
       .summary = "List the connected workers, or put one in quarantine",
       .example = "leitai workers --coordinator head:7464",
       .subcommands = {FleetCommand(
                           {.name = "quarantine",
                            .summary = "Give a worker no more work; its earlier games still count",
                            .example = "leitai workers quarantine node7",
                            .operands = worker},
                           [](const Arguments& arguments, Venue& venue) {
                             return Confirm(arguments,
                                            venue.control().Quarantine(arguments.Text("name")),
                                            "is in quarantine");
                           }),
                       FleetCommand({.name = "release",
                                     .summary = "Let a worker in quarantine play again",
                                     .example = "leitai workers release node7",
                                     .operands = worker},
                                    [](const Arguments& arguments, Venue& venue) {
                                      return Confirm(
                                          arguments,
                                          venue.control().Release(arguments.Text("name")),
                                          "is released");
                                    })}},
      ListWorkers);
}

Command TokenCommand() {
  const Flag token = {"name", "NAME", "the token's name"};
  return {.name = "token",
          .summary = "Issue, list or revoke a coordinator's tokens",
          .example = "leitai token list",
          .subcommands = {
              FleetCommand(
                  {.name = "issue",
                   .summary = "Make a token, and print it this once",
                   .example = "leitai token issue grafana --role reader --output grafana.token",
                   .operands = token,
                   .flags = {{"role", "admin|reader|worker", "what it may do"},
                             {"output", "FILE", "a new file for it, which only you can read"}}},
                  IssueToken),
              FleetCommand({.name = "list",
                            .summary = "List the tokens' names and roles",
                            .example = "leitai token list"},
                           ListTokens),
              FleetCommand(
                  {.name = "revoke",
                   .summary = "End a token; one in the data folder is replaced by a new one",
                   .example = "leitai token revoke grafana",
                   .operands = token},
                  [](const Arguments& arguments, Venue& venue) {
                    return Confirm(arguments, venue.control().RevokeToken(arguments.Text("name")),
                                   "is revoked");
                  })}};
}

}  // namespace leitai
