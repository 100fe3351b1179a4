#include "cli/output/document.h"

#include "base/encoding.h"
#include "base/text.h"

namespace leitai {

void Document::Add(std::string_view lines) {
  std::vector<std::string> escaped;
  for (const std::string_view line : Words(lines, "\n")) escaped.push_back(MarkdownText(line));
  if (escaped.empty()) return;
  text_.push_back(PrintableLines(Trim(lines)) + "\n");
  markdown_.push_back(Join(escaped, "  \n") + "\n");
  html_ += fmt::format("<p class=\"lines\">{}</p>\n", HtmlText(Trim(lines)));
}

void Document::Add(const Table& table) {
  text_.push_back(table.Text());
  markdown_.push_back(table.Markdown());
  html_ += table.Html();
}

void Document::AddVerbatim(std::string_view lines) {
  const std::string& text = text_.emplace_back(PrintableLines(lines) + "\n");
  std::string fence = "```";
  while (text.find(fence) != std::string::npos) fence += '`';
  markdown_.push_back(fmt::format("{0}\n{1}{0}\n", fence, text));
  html_ += fmt::format("<pre>{}</pre>\n", HtmlText(lines));
}

std::string Document::Text() const { return Join(text_, "\n"); }
std::string Document::Markdown() const { return Join(markdown_, "\n"); }

}  // namespace leitai
