// The tags at the head of a PGN game.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/formats/draft.h"

namespace leitai {

// Whether `text` starts with the likes of `[Name "`.
bool StartsWithQuotedTag(std::string_view text);
// The same, with or without the quote.
bool StartsWithTag(std::string_view text);

// Reads "1-0" and its kin, in Chinese too.
std::optional<Result> ParsePgnResult(std::string_view text);

struct PgnTagPair {
  // In small letters.
  std::string name;
  std::string value;
};

// Takes the tag at the cursor. Quotes inside its value need not be escaped.
absl::StatusOr<PgnTagPair> TakeTag(Cursor& cursor);

// One game's tags.
class PgnHeader {
 public:
  bool empty() const { return tags_.empty(); }
  absl::Status Add(PgnTagPair tag);

  // Whether a tag of this name can only be the next game's.
  bool Precedes(std::string_view name) const;

  // Completes a draft that has its moves, and the result that followed them.
  absl::Status Fill(Draft& draft) const;

 private:
  // The number of tags if there is no such tag.
  size_t IndexOf(std::string_view name) const;
  bool Has(std::string_view name) const { return IndexOf(name) < tags_.size(); }
  // Empty if it is absent or unknown.
  std::string Value(std::string_view name) const;

  // For a record that does not name its game. Empty if nothing tells.
  std::string RecognizeGame(const Draft& draft) const;
  void FillGame(Draft& draft) const;
  absl::Status FillResult(Record& record) const;

  std::vector<PgnTagPair> tags_;
};

}  // namespace leitai
