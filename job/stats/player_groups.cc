#include "job/stats/player_groups.h"

#include <algorithm>

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>

namespace leitai {

PlayerGroups::PlayerGroups(int players, std::vector<Arrow> arrows)
    : arrows_(std::move(arrows)), groups_(players) {
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_unsorted_multi_pass,
                                                   arrows_.begin(), arrows_.end(), players);
  sizes_.resize(boost::strong_components(
      graph, boost::make_iterator_property_map(groups_.begin(), get(boost::vertex_index, graph))));
  for (const int group : groups_) ++sizes_[group];
}

int PlayerGroups::Largest() const {
  const auto first =
      std::ranges::max_element(groups_, {}, [&](int group) { return sizes_[group]; });
  return static_cast<int>(first - groups_.begin());
}

std::vector<bool> PlayerGroups::Reached(std::optional<int> reference, bool backwards) const {
  std::vector<std::vector<int>> next(sizes_.size());
  for (auto [from, to] : arrows_) {
    if (backwards) std::swap(from, to);
    if (!Together(from, to)) next[groups_[from]].push_back(groups_[to]);
  }
  std::vector<bool> reached(sizes_.size());
  std::vector<int> open = reference ? std::vector{groups_[*reference]} : groups_;
  std::vector<bool> done(sizes_.size());
  while (!open.empty()) {
    const int group = open.back();
    open.pop_back();
    if (done[group]) continue;
    done[group] = true;
    for (const int other : next[group]) {
      reached[other] = true;
      open.push_back(other);
    }
  }
  return reached;
}

std::vector<Rating::Bound> PlayerGroups::Bounds(std::optional<int> anchor) const {
  std::optional<int> reference = anchor;
  if (!anchor && std::ranges::count(sizes_, SizeOf(Largest())) == 1) reference = Largest();
  const std::vector<bool> above = Reached(reference, /*backwards=*/true);
  const std::vector<bool> below = Reached(reference, /*backwards=*/false);
  std::vector<Rating::Bound> bounds;
  for (const int group : groups_) {
    if (reference && group == groups_[*reference]) {
      bounds.push_back(Rating::Bound::kNone);
    } else if (above[group] == below[group]) {
      bounds.push_back(Rating::Bound::kBoth);
    } else {
      bounds.push_back(above[group] ? Rating::Bound::kLower : Rating::Bound::kUpper);
    }
  }
  return bounds;
}

}  // namespace leitai
