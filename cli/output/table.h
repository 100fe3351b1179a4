// Text for people: tables and numbers.
#pragma once

#include <string>
#include <vector>

namespace leitai {

class Table {
 public:
  // A heading that starts with '>' is for a column of numbers, which is set to the right.
  explicit Table(std::vector<std::string> headings);

  void AddRow(std::vector<std::string> cells);
  std::string Text() const;
  std::string Markdown() const;
  std::string Html() const;

  // For rows that are too many to hold: each widens the columns, and later each is laid out.
  void MakeRoomFor(const std::vector<std::string>& row);
  std::string RowText(const std::vector<std::string>& row) const;

 private:
  std::vector<bool> to_right_;
  std::vector<int> widths_;
  std::vector<std::vector<std::string>> rows_;
};

// Text that Markdown, or a browser, shows as it is.
std::string MarkdownText(std::string_view text);
std::string HtmlText(std::string_view text);

// To three digits: "950", "12.3k", "4.50M".
std::string ShortNumber(double number);

// "+12.5", and "0.0" for what rounds to nothing.
std::string SignedNumber(double number);

std::string Percent(double fraction);

}  // namespace leitai
