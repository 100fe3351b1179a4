// Xiangqi moves and positions as an engine's dialect writes them.
#pragma once

#include <string>
#include <vector>

#include "engine/xiangqi/position.h"
#include "worker/players/protocol.h"

namespace leitai {

// A protocol for Xiangqi.
class XiangqiProtocol : public Protocol {
 public:
  using Protocol::Protocol;

  absl::StatusOr<Move> ReadMove(const Position& position, std::string_view text) const final;

 protected:
  std::string MoveWord(Move move) const;
  std::string FenWords(const xiangqi::Setup& setup) const;

  // The present board, with nothing that tells of the game so far.
  std::string BareFen(const Position& position) const;

  // The moves at the front of `words`, legal or not.
  std::vector<Move> ReadLine(std::string_view words) const;

  // Values for those of `listed` that set the engine's own rules, as near to the job's as they go.
  std::vector<OptionValue> RuleOptions(const std::vector<ListedOption>& listed) const;

 private:
  int FirstRank() const { return dialect().ranks() == "1-10" ? 1 : 0; }
};

// All of them, with `letters` first.
std::vector<v1::Dialect> XiangqiDialects(std::string_view letters);

std::vector<Opening> XiangqiProbes();

}  // namespace leitai
