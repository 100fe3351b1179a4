#pragma once

#include <string>
#include <vector>

namespace leitai {

// Columns of text, lined up for a terminal.
class TextTable {
 public:
  // A heading that starts with '>' is for a column of numbers, which is set to the right.
  explicit TextTable(std::vector<std::string> headings);

  void AddRow(std::vector<std::string> cells);
  std::string Text() const;

  // For rows that are too many to hold: each widens the columns, and later each is laid out.
  void MakeRoomFor(const std::vector<std::string>& row);
  std::string RowText(const std::vector<std::string>& row) const;

 private:
  std::vector<bool> to_right_;
  std::vector<int> widths_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace leitai
