#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/system/landlock.h"

namespace leitai {

// A piece of a report's text, in a form that the dashboard can translate. Figures are already
// written out in it, so every form of the report shows the same ones.
struct Wording {
  enum class Form : uint8_t { kLiteral, kSentence, kWord, kList };

  Wording() = default;
  // Text that is shown as it is: a figure, or a user's words.
  Wording(std::string literal) : text(std::move(literal)) {}  // NOLINT(google-explicit-constructor)
  Wording(const char* literal) : text(literal) {}             // NOLINT(google-explicit-constructor)

  bool empty() const { return form == Form::kList ? parts.empty() : text.empty(); }
  std::string English() const;

  Form form = Form::kLiteral;
  // A sentence's pattern, or what stands between the parts of a list.
  std::string text;
  // In a sentence, each part has a name.
  std::vector<Wording> parts;
  std::vector<std::string> names;
  // The page of the dashboard that it leads to, if any: "/jobs/3/games?reason=five".
  std::string link;
  // A class of the dashboard's style sheet, such as "name" or "strong".
  std::string style;
};

// `pattern` has a {name} for each value. The dashboard has each pattern in Chinese too.
Wording Say(std::string pattern, std::vector<std::pair<std::string, Wording>> values = {});

// One of Leitai's own terms, such as "perpetual_check" or "paused".
Wording Word(std::string term);

// Leaves out the parts that are empty.
Wording List(std::vector<Wording> parts, std::string separator = ", ");

// "1 game", "9,412 games".
Wording Amount(uint64_t count, std::string_view noun);

Wording Styled(std::string style, Wording wording);

Wording LinkedToJob(uint64_t job, Wording wording);

// Makes it lead to one game of a job, after this many plies or else at its end.
Wording LinkedToGame(uint64_t job, uint64_t game, std::optional<int> ply, Wording wording);

// Makes it lead to the games of a job that a filter finds. Job 0 has no games to lead to.
Wording LinkedToGames(uint64_t job, const std::map<std::string, std::string>& filter,
                      Wording wording);

}  // namespace leitai
