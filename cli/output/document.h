#pragma once

#include <string>
#include <vector>

#include "cli/output/table.h"

namespace leitai {

// A report, for a terminal or as Markdown. What is added stays text in both.
class Document {
 public:
  // Lines of prose. Adds nothing if there are none.
  void Add(std::string_view lines);
  void Add(const Table& table);
  // A command, or a program's output.
  void AddVerbatim(std::string_view lines);

  std::string Text() const;
  std::string Markdown() const;

 private:
  std::vector<std::string> text_;
  std::vector<std::string> markdown_;
};

}  // namespace leitai
