#include "engine/formats/move_comment.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/text.h"

namespace leitai {
namespace {

// Some programs write their locale's decimal comma.
std::optional<double> ToDecimal(std::string_view text) {
  std::string number(text);
  std::ranges::replace(number, ',', '.');
  return ToDouble(number);
}

bool ReadScore(std::string_view text, Figures& figures) {
  // XBoard adds the moves to mate to this.
  constexpr int kXboardMate = 100'000;
  constexpr int kMaxMatePlies = kMateScore - kMaxEvaluation;
  constexpr double kMaxScore = 2e7;
  if (text.size() > 2 && (text[0] == '+' || text[0] == '-') && (text[1] == 'M' || text[1] == 'm')) {
    const std::optional<int64_t> plies = ToInt(text.substr(2));
    if (!plies || *plies < 0 || *plies > kMateScore) return false;
    figures.SetMate(static_cast<int>(text[0] == '+' ? *plies : -*plies));
    return true;
  }
  const std::optional<double> units = ToDecimal(text);
  if (!units || std::abs(*units) > kMaxScore) return false;
  const int score = static_cast<int>(std::lround(*units * 100));
  if (const int moves = std::abs(score) - kXboardMate; moves > 0 && moves < kMaxMatePlies / 2) {
    figures.SetMate(score > 0 ? 2 * moves - 1 : -2 * moves);
  } else {
    figures.score = score;
  }
  return true;
}

bool ReadScoreAndDepth(std::string_view word, Figures& figures) {
  const size_t slash = word.find('/');
  // A bare number in a comment could be anything.
  if (slash == std::string_view::npos) {
    return (word[0] == '+' || word[0] == '-') && ReadScore(word, figures);
  }
  const std::optional<int64_t> depth = ToInt(word.substr(slash + 1));
  if (!depth || *depth < 0 || *depth > INT32_MAX) return false;
  figures.depth = static_cast<int>(*depth);
  const std::string_view score = word.substr(0, slash);
  return score.empty() ||
         (score.find_first_of("+-.,") != std::string_view::npos && ReadScore(score, figures));
}

std::optional<Duration> ReadMoveTime(std::string_view word, bool needs_unit) {
  const bool millis = word.ends_with("ms");
  if (word.ends_with('s')) {
    word.remove_suffix(millis ? 2 : 1);
  } else if (needs_unit) {
    return std::nullopt;
  }
  std::optional<double> minutes = 0;
  if (const size_t colon = word.find(':'); colon != std::string_view::npos) {
    minutes = ToDouble(word.substr(0, colon));
    word.remove_prefix(colon + 1);
  }
  const std::optional<double> rest = ToDecimal(word);
  if (!minutes || !rest || *minutes < 0 || *rest < 0) return std::nullopt;
  const double seconds = *minutes * 60 + (millis ? *rest / 1000 : *rest);
  if (seconds > Seconds(kMaxDuration)) return std::nullopt;
  return FromSeconds(seconds);
}

}  // namespace

std::string MoveComment(const RecordedMove& move) {
  if (move.from_opening) return "book";
  const Figures& figures = move.figures;
  std::string comment;
  if (figures.mate) {
    comment = fmt::format("{}M{}", *figures.mate > 0 ? '+' : '-', std::abs(*figures.mate));
  } else if (figures.score) {
    comment = fmt::format("{:+.2f}", *figures.score / 100.0);
  }
  if (figures.depth) comment += fmt::format("/{}", *figures.depth);
  if (move.time) AppendWord(comment, fmt::format("{:.3f}s", Seconds(*move.time)));
  return comment;
}

bool ReadMoveComment(std::string_view comment, RecordedMove& move) {
  // After a comma comes the time, or what Cute Chess adds to the last move: the game's ending.
  const size_t comma = std::min(comment.find(", "), comment.size());
  std::string_view after = comment.substr(comma);
  comment = Trim(comment.substr(0, comma));
  if (comment.empty()) return true;
  if (EqualsIgnoreCase(comment, "book") || EqualsIgnoreCase(comment, "opening move")) {
    move.from_opening = true;
    return true;
  }
  std::string_view word = TakeWord(comment);
  Figures figures;
  const bool scored = ReadScoreAndDepth(word, figures);
  if (scored) word = TakeWord(comment);
  // A clock that was set back gives a negative time, which spoils only itself.
  const bool is_negative = scored && word.starts_with('-');
  std::optional<Duration> time =
      ReadMoveTime(Lower(word.substr(is_negative ? 1 : 0)), /*needs_unit=*/!scored);
  if (!comment.empty() || (!word.empty() && !time)) return false;
  if (!time) time = ReadMoveTime(Lower(TakeWord(after, ", ")), /*needs_unit=*/true);
  if (is_negative) time.reset();
  if (scored) move.figures = figures;
  if (time) move.time = time;
  return true;
}

}  // namespace leitai
