#pragma once

#include <string>
#include <vector>

#include "cli/output/table.h"

namespace leitai {

// A report, for a terminal, as Markdown or as HTML. What is added stays text in each.
class Document {
 public:
  // Lines of prose. Adds nothing if there are none.
  void Add(std::string_view lines);
  void Add(const Table& table);
  // A command, or a program's output.
  void AddVerbatim(std::string_view lines);

  std::string Text() const;
  std::string Markdown() const;
  // A fragment.
  const std::string& Html() const { return html_; }

 private:
  std::vector<std::string> text_;
  std::vector<std::string> markdown_;
  std::string html_;
};

}  // namespace leitai
