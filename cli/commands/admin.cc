// The commands about a fleet's workers and tokens.
#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <functional>
#include <memory>

#include "base/encoding.h"
#include "base/files.h"
#include "base/status.h"
#include "base/system/address.h"
#include "base/text.h"
#include "cli/args/command.h"
#include "cli/client/control_connection.h"
#include "cli/commands/commands.h"
#include "cli/output/print.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"
#include "job/report/catalog_json.h"
#include "job/report/figures.h"
#include "job/report/json.h"
#include "job/report/text_table.h"
#include "leitai/v1/admin.pb.h"
#include "proto/wire/tokens.h"

namespace leitai {
namespace {

using FleetAction = std::function<absl::StatusOr<ExitStatus>(const Arguments&, ControlConnection&)>;

const auto kNameOperand = TextFlag({.name = "name", .placeholder = "NAME"});
const auto kRoleFlag =
    ChoiceFlag({"admin", "reader", "worker"}, {.name = "role", .help = "what the token may do"});
const Flag kTokenOutputFlag =
    PathFlag({.name = "output", .help = "a new file for the token, which only you can read"});

Flag NameOperand(std::string help) {
  Flag flag = kNameOperand;
  flag.help = std::move(help);
  return flag;
}

// A command that has an operand needs it.
Command FleetCommand(Command command, FleetAction action) {
  command.flags = command.flags + ConnectionFlags() + Flags{kJsonFlag};
  command.run = [needed = command.operands, action = std::move(action)](
                    const Arguments& arguments) -> absl::StatusOr<ExitStatus> {
    if (needed && !arguments.Has(*needed)) return BadInput("give {}", needed->help);
    ASSIGN_OR_RETURN(const std::unique_ptr<ControlConnection> connection,
                     ControlConnection::OpenFleet(arguments));
    return action(arguments, *connection);
  };
  return command;
}

absl::StatusOr<ExitStatus> ShowWorkers(const Arguments& arguments, ControlConnection& connection) {
  ASSIGN_OR_RETURN(const std::vector<v1::Worker> workers, connection.control().Workers());
  Json json = {{"workers", Json::array()}};
  TextTable table({"Worker", "State", ">Slots", ">Leases", ">Games", ">Mean games/s", ">Forfeits",
                   "Version", "Processor", "Labels"});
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
      connection.is_local()
          ? fmt::format("No coordinator is running on {}; --coordinator names one.\n",
                        DataFolderOf(arguments).string())
          : fmt::format("{} with {}\n", Count(std::ssize(workers), "worker"), Count(slots, "slot"));
  return PrintResult(arguments, json, (workers.empty() ? "" : table.Text() + "\n" + flags) + total);
}

absl::StatusOr<ExitStatus> Confirm(const Arguments& arguments, const absl::Status& status,
                                   std::string_view outcome) {
  RETURN_IF_ERROR(status);
  const std::string name = arguments.Get(kNameOperand);
  return PrintResult(arguments, {{"name", name}}, fmt::format("{} {}\n", Printable(name), outcome));
}

// What starts a worker on another machine. `token` says how it gets its token.
std::string WorkerLine(const Arguments& arguments, const v1::IssueTokenResponse& issued,
                       const std::string& token) {
  // An address by which this command came from another machine is surer than the coordinator's own.
  const Given* given = arguments.Last(kCoordinatorFlag);
  const auto used = HostAndPort::Parse(given == nullptr ? "" : given->text);
  const std::string address = used.ok() && !used->is_loopback() ? used->Text() : issued.address();
  return fmt::format("{} leitai worker --allow-programs --coordinator {}{}", token,
                     address.empty() ? "HOST:PORT" : ShellWord(address),
                     issued.insecure() ? " --insecure" : "");
}

absl::StatusOr<ExitStatus> IssueToken(const Arguments& arguments, ControlConnection& connection) {
  if (!arguments.Has(kRoleFlag)) return BadInput("say what the token is for, with --role");
  const std::string word = arguments.Get(kRoleFlag);
  v1::Role role{};
  if (!v1::Role_Parse("ROLE_" + Upper(word), &role)) return BadInput("there is no role {}", word);
  const std::string name = arguments.Get(kNameOperand);
  ASSIGN_OR_RETURN(const v1::IssueTokenResponse issued,
                   connection.control().IssueToken(name, role));
  const std::string& secret = issued.secret();
  const std::optional<std::filesystem::path> output = arguments.Path(kTokenOutputFlag);
  if (output) {
    const Descriptor file(open(output->c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!file.valid() || !WriteAll(file.get(), secret + "\n").ok()) {
      const std::string cause = ErrnoText();
      RETURN_IF_ERROR(connection.control().RevokeToken(name));
      return BadInput("cannot write {}: {}", output->string(), cause);
    }
  }
  Json json = {
      {"name", name}, {"role", word}, {"token", OrNull(!output, secret)}, {"command", nullptr}};
  if (role == v1::ROLE_WORKER) {
    const std::string in_file =
        "LEITAI_TOKEN_FILE=" + ShellWord(output ? output->filename().string() : "");
    json["command"] = WorkerLine(arguments, issued, output ? in_file : "LEITAI_TOKEN=" + secret);
  }
  RETURN_IF_ERROR(PrintResult(arguments, json,
                              output
                                  ? fmt::format("The token {} is in {}\n", name, output->string())
                                  : secret + "\n")
                      .status());
  if (role != v1::ROLE_WORKER || arguments.Get(kJsonFlag)) return kExitDone;
  // Standard error may go to a log while a script takes the token.
  const bool may_show = output || (isatty(STDOUT_FILENO) != 0 && isatty(STDERR_FILENO) != 0);
  PrintNotice("to start a worker with it:\n  " +
              (may_show ? json["command"].get<std::string>()
                        : WorkerLine(arguments, issued, "LEITAI_TOKEN=TOKEN")));
  return kExitDone;
}

absl::StatusOr<ExitStatus> ListTokens(const Arguments& arguments, ControlConnection& connection) {
  ASSIGN_OR_RETURN(const v1::ListTokensResponse listed, connection.control().Tokens());
  Json json = {{"tokens", Json::array()}};
  TextTable table({"Token", "Role", "Issued, or its file"});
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
  const Flag worker = NameOperand("the worker's name");
  return FleetCommand(
      {.name = "workers",
       .summary = "List the connected workers, or put one in quarantine",
       .example = "leitai workers --coordinator head:7464",
       .subcommands = {FleetCommand(
                           {.name = "quarantine",
                            .summary = "Give a worker no more work; its earlier games still count",
                            .example = "leitai workers quarantine node7",
                            .operands = worker},
                           [](const Arguments& arguments, ControlConnection& connection) {
                             return Confirm(
                                 arguments,
                                 connection.control().Quarantine(arguments.Get(kNameOperand)),
                                 "is in quarantine");
                           }),
                       FleetCommand({.name = "release",
                                     .summary = "Let a worker in quarantine play again",
                                     .example = "leitai workers release node7",
                                     .operands = worker},
                                    [](const Arguments& arguments, ControlConnection& connection) {
                                      return Confirm(
                                          arguments,
                                          connection.control().Release(arguments.Get(kNameOperand)),
                                          "is released");
                                    })}},
      ShowWorkers);
}

Command TokenCommand() {
  const Flag token = NameOperand("the token's name");
  return {.name = "token",
          .summary = "Issue, list or revoke a coordinator's tokens",
          .example = "leitai token list",
          .subcommands = {
              FleetCommand(
                  {.name = "issue",
                   .summary = "Make a token, and print it this once",
                   .example = "leitai token issue grafana --role reader --output grafana.token",
                   .operands = token,
                   .flags = {kRoleFlag, kTokenOutputFlag}},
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
                  [](const Arguments& arguments, ControlConnection& connection) {
                    return Confirm(arguments,
                                   connection.control().RevokeToken(arguments.Get(kNameOperand)),
                                   "is revoked");
                  })}};
}

}  // namespace leitai
