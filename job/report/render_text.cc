// The forms that are read as text: the terminal's, Markdown, HTML and JUnit.
#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_replace.h"
#include "base/encoding.h"
#include "base/text.h"
#include "job/report/render.h"
#include "job/report/report.h"
#include "job/report/text_table.h"
#include "job/report/wording.h"

namespace leitai {
namespace {

// How one form writes each kind of block.
struct Markup {
  std::string (*title)(const std::string& text);
  std::string (*lines)(const std::vector<std::string>& lines);
  std::string (*table)(const Table& table);
  std::string (*verbatim)(const std::string& text);
};

std::string Render(const Report& report, const Markup& markup) {
  std::vector<std::string> blocks = {markup.verbatim(HeadText(report))};
  const auto add_remarks = [&](const std::string& prefix, const std::vector<Wording>& remarks) {
    std::vector<std::string> lines;
    for (const Wording& remark : remarks) lines.push_back(prefix + remark.English());
    if (!lines.empty()) blocks.push_back(markup.lines(lines));
  };
  if (!report.error_detail.empty()) blocks.push_back(markup.verbatim(report.error_detail));
  add_remarks("warning: ", report.warnings);
  for (const Section& section : report.sections) {
    if (!section.blocks.empty()) blocks.push_back(markup.title(section.title.English()));
    for (const auto& block : section.blocks) {
      if (const auto* text = std::get_if<Wording>(&block))
        blocks.push_back(markup.lines({text->English()}));
      if (const auto* table = std::get_if<Table>(&block))
        blocks.push_back(markup.table(table->WithoutEmptyColumns()));
      if (const auto* verbatim = std::get_if<Verbatim>(&block))
        blocks.push_back(markup.verbatim(verbatim->text));
    }
  }
  add_remarks("note: ", report.notes);
  std::erase(blocks, "");
  return Join(blocks, "\n");
}

std::string NoTitle(const std::string& /*text*/) { return ""; }

std::string PlainLines(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += Printable(line) + "\n";
  return text;
}

std::string PlainVerbatim(const std::string& text) { return PrintableLines(text) + "\n"; }

std::string PlainTable(const Table& table) {
  std::vector<std::string> headings;
  for (const Table::Column& column : table.columns)
    headings.push_back((column.is_numeric ? ">" : "") + column.heading.English());
  TextTable text(headings);
  for (const std::vector<Wording>& row : table.rows) {
    std::vector<std::string> cells(row.size());
    std::ranges::transform(row, cells.begin(), &Wording::English);
    text.AddRow(std::move(cells));
  }
  return text.Text();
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

std::string MarkdownLines(const std::vector<std::string>& lines) {
  std::vector<std::string> escaped(lines.size());
  std::ranges::transform(lines, escaped.begin(), MarkdownText);
  return Join(escaped, "  \n") + "\n";
}

std::string MarkdownTable(const Table& table) {
  std::string text;
  for (const Table::Column& column : table.columns)
    text += fmt::format("| {} ", MarkdownText(column.heading.English()));
  text += "|\n";
  for (const Table::Column& column : table.columns) text += column.is_numeric ? "|--:" : "|---";
  text += "|\n";
  for (const std::vector<Wording>& row : table.rows) {
    for (const Wording& cell : row) text += fmt::format("| {} ", MarkdownText(cell.English()));
    text += "|\n";
  }
  return text;
}

std::string MarkdownVerbatim(const std::string& lines) {
  const std::string text = PlainVerbatim(lines);
  std::string fence = "```";
  while (text.find(fence) != std::string::npos) fence += '`';
  return fmt::format("{0}\n{1}{0}\n", fence, text);
}

std::string HtmlElement(std::string_view tag, const std::string& text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, HtmlText(text));
}

std::string HtmlLines(const std::vector<std::string>& lines) {
  std::string html;
  for (const std::string& line : lines) html += HtmlElement("p", line);
  return html;
}

std::string HtmlTable(const Table& table) {
  const auto cell = [&](std::string_view tag, size_t column, const Wording& text) {
    return fmt::format("<{0}{1}>{2}</{0}>", tag,
                       table.columns[column].is_numeric ? R"( class="number")" : "",
                       HtmlText(text.English()));
  };
  std::string html = "<table>\n<tr>";
  for (size_t i = 0; i < table.columns.size(); ++i) html += cell("th", i, table.columns[i].heading);
  for (const std::vector<Wording>& row : table.rows) {
    html += "</tr>\n<tr>";
    for (size_t i = 0; i < row.size(); ++i) html += cell("td", i, row[i]);
  }
  return html + "</tr>\n</table>\n";
}

// XML cannot hold control characters, U+FFFE or U+FFFF at all.
std::string XmlText(std::string_view text) {
  return absl::StrReplaceAll(HtmlText(text), {{"\xEF\xBF\xBE", "?"}, {"\xEF\xBF\xBF", "?"}});
}

}  // namespace

std::string HeadText(const Report& report) {
  std::vector<Fact> lines = {{Upper(report.outcome), report.answer}};
  lines.insert(lines.end(), report.facts.begin(), report.facts.end());
  size_t width = 0;
  for (const Fact& line : lines) width = std::max(width, line.label.English().size());
  std::vector<std::string> texts;
  for (const auto& [label, value] : lines)
    texts.push_back(fmt::format("{:{}}  {}", label.English(), width, Printable(value.English())));
  return Join(texts, "\n");
}

std::string HtmlText(std::string_view text) {
  return absl::StrReplaceAll(PrintableLines(text),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

std::string TerminalTable(const Table& table) { return PlainTable(table.WithoutEmptyColumns()); }

std::string TerminalReport(const Report& report) {
  return Render(report, {NoTitle, PlainLines, PlainTable, PlainVerbatim});
}

std::string MarkdownReport(const Report& report) {
  return Render(report, {NoTitle, MarkdownLines, MarkdownTable, MarkdownVerbatim});
}

std::string HtmlFragment(const Report& report) {
  return Render(report,
                {[](const std::string& text) { return HtmlElement("h2", text); }, HtmlLines,
                 HtmlTable, [](const std::string& text) { return HtmlElement("pre", text); }});
}

std::string JunitReport(const Report& report) {
  const std::map<std::string, std::string> elements = {
      {"finished", ""}, {"passed", ""}, {"failed", "failure"}, {"inconclusive", "skipped"}};
  const std::string element =
      elements.contains(report.outcome) ? elements.at(report.outcome) : "error";
  const std::string message = fmt::format("{}: {}", report.outcome, report.answer.English());
  return fmt::format(
      R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="leitai" tests="1" failures="{:d}" errors="{:d}" skipped="{:d}">
    <testcase classname="leitai.{}" name="{}">
{}      <system-out>{}</system-out>
    </testcase>
  </testsuite>
</testsuites>
)",
      element == "failure", element == "error", element == "skipped", report.kind,
      XmlText(report.title.English()),
      element.empty() ? "" : fmt::format("      <{} message=\"{}\"/>\n", element, XmlText(message)),
      XmlText(TerminalReport(report)));
}

}  // namespace leitai
