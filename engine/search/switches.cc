#include "engine/search/switches.h"

#include <array>

namespace leitai {
namespace {

struct Technique {
  const char* name;
  bool SearchSwitches::* member;
  const char* help;
};

struct SearchNumber {
  const char* name;
  int SearchSwitches::* member;
  int min;
  int max;
  const char* help;
};

using S = SearchSwitches;

constexpr auto kTechniques = std::to_array<Technique>({
    {"deepening", &S::deepening, "deepen ply by ply even when the only limit is a depth"},
    {"aspiration", &S::aspiration, "start each depth with a window around the last score"},
    {"pvs", &S::pvs, "try later moves with a null window first"},
    {"quiescence", &S::quiescence, "play out captures, checks and fours before evaluating"},
    {"captures_first", &S::captures_first, "try captures first, the largest first"},
    {"history", &S::history, "try first the moves that have cut off before"},
    {"killers", &S::killers, "try early the move that last cut off at the same ply"},
    {"null_move", &S::null_move, "cut off where even a pass would do"},
    {"reductions", &S::reductions, "search late moves less deeply at first"},
    {"futility", &S::futility, "near the leaves, trust an evaluation far outside the window"},
    {"late_move_pruning", &S::late_move_pruning, "near the leaves, skip the last quiet moves"},
    {"exchange_pruning", &S::exchange_pruning, "near the leaves, skip moves that lose material"},
    {"check_extension", &S::check_extension, "search a check or a four a ply deeper"},
    {"singular_extension", &S::singular_extension,
     "search the only good move deeper, and cut off where several are good"},
    {"time_management", &S::time_management, "on a clock, think longer while the move is unsure"},
    {"correction_history", &S::correction_history,
     "correct the evaluation by how searches of like positions ended"},
});

constexpr auto kSearchNumbers = std::to_array<SearchNumber>({
    {"hash", &S::hash, 0, 4096, "megabytes for the hash table; 0 for none"},
    {"aspiration_window", &S::aspiration_window, 1, 1000, "half the first window's width"},
    {"standing_margin", &S::standing_margin, 0, 2000,
     "futility: how far above the window, for each ply, an evaluation cuts off"},
    {"futility_margin", &S::futility_margin, 0, 2000,
     "futility: the most that a quiet move is taken to gain, for each ply"},
    {"exchange_margin", &S::exchange_margin, 0, 2000,
     "the material that a move may lose, for each ply"},
    {"singular_margin", &S::singular_margin, 0, 100,
     "how far the other moves must fall short, for each ply"},
    {"null_reduction", &S::null_reduction, 1, 8, "the least plies by which a pass is reduced"},
    {"late_moves", &S::late_moves, 10, 2000, "percent of 3 + depth^2 moves that are not late"},
    {"reduction_scale", &S::reduction_scale, 0, 200,
     "percent of ln(depth) x ln(move number) that a move is reduced"},
    {"reduction_merit", &S::reduction_merit, 100, 100000,
     "the ordering score that is worth a ply of reduction"},
    {"history_weight", &S::history_weight, 0, 100,
     "percent of a move's history that counts in its ordering score"},
    {"history_margin", &S::history_margin, 0, 32000,
     "how far a skipped move's ordering score falls short, for each ply; 0 skips none"},
    {"double_extension_margin", &S::double_extension_margin, 0, 1000,
     "how much further the other moves must fall short for two plies more"},
});

bool Applies(std::string_view name, S::Captures captures) {
  return captures == S::Captures::kSome ||
         !(name.starts_with("captures_") || name.starts_with("exchange_") ||
           name == "correction_history");
}

}  // namespace

std::vector<SettingSpec> SearchSwitches::SelectiveSpecs(
    Captures captures, const std::set<std::string_view>& off) const {
  std::vector<SettingSpec> specs;
  for (const auto& [name, member, help] : kTechniques) {
    if (Applies(name, captures))
      specs.push_back(SettingSpec::Switch(name, !off.contains(name), help));
  }
  for (const auto& [name, member, min, max, help] : kSearchNumbers) {
    if (!Applies(name, captures)) continue;
    specs.push_back(SettingSpec::Number(name, this->*member, min, max, help));
  }
  return specs;
}

SearchSwitches SearchSwitches::Selective(const Settings& settings, Captures captures) {
  SearchSwitches switches;
  for (const Technique& technique : kTechniques) {
    switches.*technique.member = Applies(technique.name, captures) && settings.On(technique.name);
  }
  for (const SearchNumber& number : kSearchNumbers) {
    if (Applies(number.name, captures)) switches.*number.member = settings.Get(number.name);
  }
  return switches;
}

}  // namespace leitai
