#include <string>
#include <vector>

#include "base/text.h"
#include "cli/args/command.h"
#include "job/options/flag.h"

namespace leitai {
namespace {

// Where it offers nothing, Bash offers files.
constexpr const char* kCompletionScript = R"sh(_leitai_offers() {{
  case $1 in
{}  *) return 1 ;;
  esac
}}

_leitai() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  local command=leitai word offers
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    [[ $word != -* ]] && _leitai_offers "$command $word" >/dev/null && command+=" $word"
  done
  offers=$(_leitai_offers "$command $previous") && [[ $previous == -* ]] ||
    offers=$(_leitai_offers "$command$([[ $current != -* ]] || echo ' -')")
  COMPREPLY=($(compgen -W "$offers" -- "$current"))
}}

complete -o default -F _leitai leitai
)sh";

// What may follow these words: subcommands; with a dash, flags; and with a flag, its values.
std::string CompletionCases(const Command& command, const std::string& words) {
  const auto offer = [&](const std::string& after, const std::vector<std::string>& offers) {
    return fmt::format("  '{}{}') echo '{}' ;;\n", words, after, Join(offers, " "));
  };
  std::string text;
  std::vector<std::string> flags = {"--help"};
  for (const Flag& flag : command.flags) {
    flags.push_back("--" + flag.name);
    if (flag.type == Flag::Type::kSwitch) continue;
    text += offer(" " + flags.back(),
                  flag.type == Flag::Type::kChoice ? flag.choices : std::vector<std::string>());
  }
  std::vector<std::string> names;
  for (const Command& subcommand : command.subcommands) {
    for (const std::string& name : {subcommand.name, subcommand.alias}) {
      if (!name.empty())
        text += CompletionCases(subcommand, words + " " + names.emplace_back(name));
    }
  }
  return offer("", names) + offer(" -", flags) + text;
}

}  // namespace

std::string BashCompletion(const Command& root) {
  return fmt::format(kCompletionScript, CompletionCases(root, root.name));
}

}  // namespace leitai
