#include "job/report/text_table.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/encoding.h"

namespace leitai {

TextTable::TextTable(std::vector<std::string> headings) : widths_(headings.size()) {
  for (std::string& heading : headings) {
    to_right_.push_back(heading.starts_with('>'));
    if (to_right_.back()) heading.erase(0, 1);
  }
  AddRow(std::move(headings));
}

void TextTable::AddRow(std::vector<std::string> cells) {
  MakeRoomFor(cells);
  rows_.push_back(std::move(cells));
}

void TextTable::MakeRoomFor(const std::vector<std::string>& row) {
  for (size_t i = 0; i < row.size(); ++i)
    widths_[i] = std::max(widths_[i], DisplayWidth(Printable(row[i])));
}

std::string TextTable::RowText(const std::vector<std::string>& row) const {
  std::string line;
  for (size_t i = 0; i < row.size(); ++i) {
    const std::string cell = Printable(row[i]);
    const std::string padding(widths_[i] - DisplayWidth(cell), ' ');
    line.append(i > 0 ? "  " : "").append(to_right_[i] ? padding + cell : cell + padding);
  }
  return line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
}

std::string TextTable::Text() const {
  std::string text;
  for (const auto& row : rows_) text += RowText(row);
  return text;
}

}  // namespace leitai
