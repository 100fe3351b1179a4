#include "coordinator/scheduler/unit_table.h"

#include <algorithm>

namespace leitai {

UnitTable::UnitTable(uint64_t units, uint64_t prefix, std::vector<uint64_t> complete,
                     uint32_t epoch)
    : total_(units),
      prefix_(prefix),
      epoch_(epoch),
      fresh_(prefix),
      complete_ahead_(std::move(complete)) {
  std::ranges::sort(complete_ahead_, std::greater());
}

void UnitTable::Advance(uint64_t prefix) {
  prefix_ = prefix;
  fresh_ = std::max(fresh_, prefix);
  units_.erase(units_.begin(), units_.lower_bound(prefix));
}

std::optional<uint64_t> UnitTable::LowestOpen(uint64_t window) {
  for (;; ++fresh_) {
    while (!complete_ahead_.empty() && complete_ahead_.back() < fresh_) complete_ahead_.pop_back();
    const bool complete = !complete_ahead_.empty() && complete_ahead_.back() == fresh_;
    if (!complete && !units_.contains(fresh_)) break;
  }
  if (!reopened_.empty() && *reopened_.begin() < fresh_) return *reopened_.begin();
  if (fresh_ < std::min(total_, prefix_ + window)) return fresh_;
  return std::nullopt;
}

UnitTable::Unit* UnitTable::Find(uint64_t number) {
  const auto found = units_.find(number);
  return found == units_.end() ? nullptr : &found->second;
}

bool UnitTable::MayAdopt(uint64_t number, uint64_t attempt) const {
  return number >= fresh_ && number < total_ && attempt >> 32 < epoch_ &&
         !units_.contains(number) &&
         !std::ranges::binary_search(complete_ahead_, number, std::greater());
}

uint64_t UnitTable::NextAttempt(uint64_t number) {
  const Unit* unit = Find(number);
  return std::max(unit == nullptr ? 0 : unit->attempt, uint64_t{epoch_} << 32) + 1;
}

void UnitTable::MarkLeased(uint64_t number, uint64_t attempt) {
  Unit& unit = units_[number];
  unit.state = Unit::State::kLeased;
  unit.lost = false;
  unit.attempt = attempt;
  reopened_.erase(number);
}

void UnitTable::MarkOpen(uint64_t number) {
  units_.at(number).state = Unit::State::kOpen;
  reopened_.insert(number);
}

void UnitTable::MarkComplete(uint64_t number) {
  units_.at(number).state = Unit::State::kComplete;
  reopened_.erase(number);
}

uint64_t UnitTable::open() const {
  return total_ - std::min(total_, fresh_ + complete_ahead_.size()) + reopened_.size();
}

}  // namespace leitai
