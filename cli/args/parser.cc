// The only file that knows CLI11, which is slow to compile.
#include <algorithm>
#include <iostream>

#include <CLI/CLI.hpp>

#include "base/files.h"
#include "base/status.h"
#include "base/text.h"
#include "cli/args/command.h"
#include "job/options/arguments.h"
#include "job/options/flag.h"

namespace leitai {
namespace {

void Declare(const Command& command, CLI::App& app) {
  app.allow_extras();
  app.require_subcommand(0, 1);
  app.footer("Example:\n  " + command.example);
  for (const Flag& flag : command.flags) {
    const std::string help = flag.HelpText();
    CLI::Option* option =
        flag.type == Flag::Type::kSwitch
            ? app.add_flag("--" + flag.name, help)
            : app.add_option("--" + flag.name, help)->option_text(flag.placeholder)->expected(1);
    option->take_all();
    if (!flag.group.empty()) option->group(flag.group);
  }
  if (command.operands) {
    CLI::Option* operands = app.add_option(command.operands->placeholder)
                                ->description(command.operands->HelpText())
                                ->option_text(" ");
    if (command.operands->repeatable) operands->expected(0, -1)->allow_extra_args();
  }
  for (const Command& subcommand : command.subcommands) {
    CLI::App& child = *app.add_subcommand(subcommand.name, subcommand.summary);
    if (!subcommand.alias.empty()) child.alias(subcommand.alias);
    if (!subcommand.purpose.empty()) child.group(subcommand.purpose);
    Declare(subcommand, child);
  }
}

absl::Status RefuseExtras(const Command& command, const CLI::App& app) {
  std::vector<std::string> extras = app.remaining();
  std::erase(extras, "--");
  if (extras.empty()) return absl::OkStatus();
  const std::string word = extras.front().substr(0, extras.front().find('='));
  const bool is_flag = word.starts_with('-');
  std::vector<std::string> known;
  if (is_flag) {
    for (const Flag& flag : command.flags) known.push_back("--" + flag.name);
  } else {
    for (const Command& subcommand : command.subcommands) known.push_back(subcommand.name);
  }
  // "--games" is nearer in spelling to "--game", but in meaning to "--max-games".
  const auto longer = std::ranges::find(known, "--max" + word.substr(is_flag ? 1 : 0));
  if (longer != known.end())
    return BadInput("{} has no flag {}; did you mean '{}'?", command.name, Quoted(word), *longer);
  if (known.empty()) return BadInput("{} does not take {}; see --help", command.name, Quoted(word));
  return BadInput("{} has no {} {}; {}", command.name, is_flag ? "flag" : "command", Quoted(word),
                  Suggestion(word, known));
}

absl::StatusOr<Arguments> Collect(const Command& command, const CLI::App& app) {
  Arguments arguments;
  for (const Flag& flag : command.flags) {
    const std::string dashed = "--" + flag.name;
    for (const std::string& text : app.get_option(dashed)->results()) {
      if (text.starts_with("--"))
        return BadInput("{} needs a value, and {} is a flag", dashed, Quoted(text));
      arguments.Add(flag, {text, dashed});
    }
    if (arguments.Has(flag) || flag.variable.empty()) continue;
    if (const std::string text = EnvironmentValue(flag.variable); !text.empty()) {
      arguments.Add(flag, {text, flag.variable});
    }
  }
  if (command.operands) {
    for (const std::string& text : app.get_option(command.operands->placeholder)->results()) {
      arguments.Add(*command.operands, {text});
    }
    RETURN_IF_ERROR(arguments.Check({*command.operands}));
  }
  RETURN_IF_ERROR(arguments.Check(command.flags));
  return arguments;
}

absl::StatusOr<ExitStatus> Dispatch(const Command& command, const CLI::App& app) {
  RETURN_IF_ERROR(RefuseExtras(command, app));
  for (const Command& subcommand : command.subcommands) {
    if (!app.got_subcommand(subcommand.name)) continue;
    for (const Flag& flag : command.flags) {
      if (app.count("--" + flag.name) > 0)
        return BadInput("write --{} after `{}`", flag.name, subcommand.name);
    }
    return Dispatch(subcommand, *app.get_subcommand(subcommand.name));
  }
  if (!command.run) {
    std::cerr << app.help();
    return kExitBadInput;
  }
  ASSIGN_OR_RETURN(const Arguments arguments, Collect(command, app));
  return command.run(arguments);
}

}  // namespace

absl::StatusOr<ExitStatus> RunCommandLine(const Command& root, const std::string& version, int argc,
                                          const char* const* argv) {
  CLI::App app(root.summary, root.name);
  app.get_formatter()->column_width(28);
  app.set_version_flag("--version", root.name + " " + version);
  Declare(root, app);
  std::vector<const char*> words(argv, argv + argc);
  if (argc > 1 && words[1] == std::string_view("help")) {
    words.erase(words.begin() + 1);
    words.push_back("--help");
  }
  try {
    app.parse(argc, words.data());
  } catch (const CLI::Success& request) {
    app.exit(request);
    return kExitDone;
  } catch (const CLI::ParseError& error) {
    return BadInput("{}; see --help", error.what());
  }
  return Dispatch(root, app);
}

}  // namespace leitai
