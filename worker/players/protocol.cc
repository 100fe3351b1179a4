#include "worker/players/protocol.h"

#include <algorithm>

#include <absl/strings/ascii.h>

#include "base/encoding.h"
#include "base/text.h"

namespace leitai {
namespace {

absl::Status CheckChoice(std::string_view key, const std::string& value,
                         const std::vector<std::string>& choices) {
  if (value.empty() || std::ranges::find(choices, value) != choices.end()) return absl::OkStatus();
  return BadInput("{}={} is not one of {}", key, Quoted(value), Join(choices, ", "));
}

}  // namespace

std::vector<OptionValue> Protocol::GivenOptions() const {
  std::vector<OptionValue> given;
  const Installation& installation = context_.installation;
  for (const v1::PinnedFile& file : engine().program().files()) {
    if (!file.option().empty())
      given.push_back({file.option(), installation.Redirected(file.path())});
  }
  for (const v1::Setting& setting : engine().settings())
    given.push_back({setting.name(), installation.Redirected(setting.value())});
  return given;
}

void Protocol::Note(std::string_view message) {
  constexpr size_t kMaxMessages = 10;
  constexpr size_t kMaxMessageLength = 300;
  if (identity_.notes.size() < kMaxMessages) {
    identity_.notes.push_back(
        Printable(context_.installation.ForReport(Trim(message)), kMaxMessageLength));
  }
}

void Protocol::HearComplaint(std::string_view line) {
  constexpr auto kFaults = std::to_array<std::string_view>(
      {"unknown", "invalid", "illegal", "unsupported", "not supported", "unrecogni", "no such",
       "out of range", "error"});
  const std::string said = Lower(line);
  if (std::ranges::none_of(
          kFaults, [&](std::string_view word) { return said.find(word) != std::string::npos; }))
    return;
  const auto is_in_word = [&](size_t at) {
    return at < said.size() && (absl::ascii_isalnum(said[at]) || said[at] == '_');
  };
  for (const OptionValue& option : GivenOptions()) {
    const std::string name = Lower(option.name);
    for (size_t at = said.find(name); at != std::string::npos; at = said.find(name, at + 1)) {
      if (is_in_word(at - 1) || is_in_word(at + name.size())) continue;
      complaint_.Update(BadInput("does not take its setting {}: it said '{}'", Quoted(option.name),
                                 Printable(context_.installation.ForReport(line), 200)));
    }
  }
}

const std::vector<ProtocolType>& ProtocolTypes() {
  static const std::vector<ProtocolType> kTypes = {UciProtocol(), UcciProtocol(), XboardProtocol(),
                                                   GomocupProtocol()};
  return kTypes;
}

absl::StatusOr<std::vector<const ProtocolType*>> CandidateProtocols(const GameType& game,
                                                                    const v1::Program& program) {
  std::vector<const ProtocolType*> candidates;
  std::vector<std::string> names;
  for (const ProtocolType& type : ProtocolTypes()) {
    if (type.game != game.name) continue;
    names.push_back(type.name);
    if (program.protocol().empty() || program.protocol() == type.name) candidates.push_back(&type);
  }
  RETURN_IF_ERROR(CheckChoice("proto", program.protocol(), names));
  RETURN_IF_ERROR(CheckChoice("ranks", program.dialect().ranks(), {"0-9", "1-10"}));
  RETURN_IF_ERROR(CheckChoice("letters", program.dialect().letters(), {"nb", "he"}));
  RETURN_IF_ERROR(CheckChoice("time_unit", program.dialect().time_unit(), {"ms", "s"}));
  return candidates;
}

std::vector<v1::Dialect> CandidateDialects(const ProtocolType& protocol, const v1::Dialect& given) {
  std::vector<v1::Dialect> candidates;
  for (v1::Dialect dialect : protocol.dialects) {
    dialect.MergeFrom(given);
    const auto same = [&](const v1::Dialect& known) {
      return known.SerializeAsString() == dialect.SerializeAsString();
    };
    if (std::ranges::none_of(candidates, same)) candidates.push_back(dialect);
  }
  return candidates;
}

void ReportDepth(std::optional<int64_t> depth, Figures& figures) {
  if (depth >= 0 && depth <= kMaxProgramDepth) figures.depth = *depth;
}

void ReportScore(std::optional<int64_t> score, Figures& figures) {
  if (!score) return;
  figures.score = std::clamp<int64_t>(*score, -kMaxEvaluation, kMaxEvaluation);
  figures.mate.reset();
  // Such an engine counts the plies down from its number.
  constexpr int64_t kMaxMatePlies = 200;
  for (const int64_t win : {8000, 10'000, 16'000, 20'000, 30'000, 32'000, 100'000}) {
    const int64_t plies = win - std::abs(std::clamp(*score, -win - 1, win + 1));
    if (plies < 0 || plies >= kMaxMatePlies) continue;
    // The winner makes the last move.
    ReportMate(*score > 0 ? plies | 1 : -std::max<int64_t>(plies + plies % 2, 2), figures);
  }
}

void ReportMate(std::optional<int64_t> plies, Figures& figures) {
  constexpr int64_t kFarthest = kMateScore - kMaxEvaluation - 1;
  if (plies) figures.SetMate(static_cast<int>(std::clamp(*plies, -kFarthest, kFarthest)));
}

void ReportNodes(std::optional<int64_t> nodes, Figures& figures) {
  if (nodes < 0) return;
  figures.nodes = nodes;
  // An earlier line's time does not go with this count.
  figures.search_time.reset();
}

void ReportTime(std::optional<int64_t> milliseconds, Figures& figures) {
  if (milliseconds >= 0 && milliseconds <= Millis(kMaxDuration)) {
    figures.search_time = std::chrono::milliseconds(*milliseconds);
  }
}

}  // namespace leitai
