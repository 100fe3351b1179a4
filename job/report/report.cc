#include "job/report/report.h"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "job/report/figures.h"
#include "job/report/wording.h"
#include "job/spec/remark.h"
#include "leitai/v1/report.pb.h"

namespace leitai {

Table Table::WithoutEmptyColumns() const {
  Table kept{.rows = std::vector<std::vector<Wording>>(rows.size())};
  for (size_t column = 0; column < columns.size(); ++column) {
    if (std::ranges::all_of(rows, [&](const auto& row) { return row[column].empty(); })) continue;
    kept.columns.push_back(columns[column]);
    for (size_t row = 0; row < rows.size(); ++row)
      kept.rows[row].push_back(rows[row][column].empty() ? "-" : rows[row][column]);
  }
  return kept;
}

std::vector<Wording> GroupRemarks(std::span<const v1::Remark> remarks, bool warnings) {
  constexpr size_t kMaxNamed = 12;
  std::map<std::string, size_t> places;
  std::vector<std::vector<const v1::Remark*>> groups;
  for (const v1::Remark& remark : remarks) {
    if (remark.is_warning() != warnings) continue;
    // Remarks without a subject have nothing to be listed by.
    const std::string topic = remark.subject().empty() ? RemarkText(remark) : RemarkTopic(remark);
    const size_t place = places.try_emplace(topic, groups.size()).first->second;
    if (place == groups.size()) groups.emplace_back();
    groups[place].push_back(&remark);
  }

  std::vector<Wording> sentences;
  for (const std::vector<const v1::Remark*>& group : groups) {
    const v1::Remark& first = *group.front();
    std::vector<std::pair<std::string, Wording>> values = {{"subject", first.subject()}};
    // The dashboard translates the likes of "3 games" in a sentence.
    for (const auto& [name, value] : RemarkValues(first.values().begin(), first.values().end()))
      values.emplace_back(name, name == "text" ? Wording(value) : Styled("amount", value));
    sentences.push_back(Say(first.pattern(), values));

    std::vector<Wording> others;
    std::set<std::string> named = {first.subject()};
    for (const v1::Remark* other : group) {
      if (named.insert(other->subject()).second) others.emplace_back(other->subject());
    }
    if (others.empty()) continue;
    if (const size_t all = others.size(); all > kMaxNamed) {
      others.resize(kMaxNamed);
      others.push_back(Say("{n} more that --json lists", {{"n", Thousands(all - kMaxNamed)}}));
    }
    sentences.back() = Say("{remark} (likewise: {others})",
                           {{"remark", sentences.back()}, {"others", List(others, "; ")}});
  }
  return sentences;
}

}  // namespace leitai
