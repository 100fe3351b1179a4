#include "cli/output/table.h"

#include <algorithm>
#include <cmath>

#include <absl/strings/str_replace.h>

#include "base/encoding.h"

namespace leitai {

Table::Table(std::vector<std::string> headings) : widths_(headings.size()) {
  for (std::string& heading : headings) {
    to_right_.push_back(heading.starts_with('>'));
    if (to_right_.back()) heading.erase(0, 1);
  }
  AddRow(std::move(headings));
}

void Table::AddRow(std::vector<std::string> cells) {
  MakeRoomFor(cells);
  rows_.push_back(std::move(cells));
}

void Table::MakeRoomFor(const std::vector<std::string>& row) {
  for (size_t i = 0; i < row.size(); ++i)
    widths_[i] = std::max(widths_[i], DisplayWidth(Printable(row[i])));
}

std::string Table::RowText(const std::vector<std::string>& row) const {
  std::string line;
  for (size_t i = 0; i < row.size(); ++i) {
    const std::string cell = Printable(row[i]);
    const std::string padding(widths_[i] - DisplayWidth(cell), ' ');
    line.append(i > 0 ? "  " : "").append(to_right_[i] ? padding + cell : cell + padding);
  }
  return line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
}

std::string Table::Text() const {
  std::string text;
  for (const auto& row : rows_) text += RowText(row);
  return text;
}

std::string Table::Markdown() const {
  std::string text;
  for (const auto& row : rows_) {
    for (const std::string& cell : row) text += fmt::format("| {} ", MarkdownText(cell));
    text += "|\n";
    if (&row != rows_.data()) continue;
    for (const bool to_right : to_right_) text += to_right ? "|--:" : "|---";
    text += "|\n";
  }
  return text;
}

std::string Table::Html() const {
  std::string text = "<table>\n";
  for (const auto& row : rows_) {
    text += "<tr>";
    for (size_t i = 0; i < row.size(); ++i) {
      text += fmt::format("<{0}{1}>{2}</{0}>", &row == rows_.data() ? "th" : "td",
                          to_right_[i] ? R"( class="number")" : "", HtmlText(row[i]));
    }
    text += "</tr>\n";
  }
  return text + "</table>\n";
}

std::string HtmlText(std::string_view text) {
  return absl::StrReplaceAll(PrintableLines(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::string MarkdownText(std::string_view text) {
  std::string escaped;
  for (const char c : Printable(text)) {
    // An entity keeps a renderer that allows HTML from seeing a tag.
    if (c == '<') {
      escaped += "&lt;";
      continue;
    }
    if (std::string_view("\\`*_[]>|#&~$@!").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string ShortNumber(double number) {
  if (number < 999.5) return fmt::format("{:.3g}", number);
  char unit = ' ';
  for (const char larger : {'k', 'M', 'G', 'T'}) {
    if (number < 999.5) break;
    number /= 1000;
    unit = larger;
  }
  return fmt::format("{:.{}f}{}", number, number < 9.995 ? 2 : number < 99.95 ? 1 : 0, unit);
}

std::string SignedNumber(double number) {
  return std::abs(number) < 0.05 ? "0.0" : fmt::format("{:+.1f}", number);
}

std::string Percent(double fraction) { return fmt::format("{:.1f}%", 100 * fraction); }

}  // namespace leitai
