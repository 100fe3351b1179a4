#include "job/report/wording.h"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "base/text.h"
#include "job/report/figures.h"
#include "job/spec/remark.h"

namespace leitai {
namespace {

std::string QueryValue(std::string_view text) {
  std::string encoded;
  for (const unsigned char c : text)
    encoded +=
        absl::ascii_isalnum(c) ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  return encoded;
}

}  // namespace

std::string Wording::English() const {
  if (form == Form::kList) {
    std::vector<std::string> texts(parts.size());
    std::ranges::transform(parts, texts.begin(), &Wording::English);
    return Join(texts, text);
  }
  if (form != Form::kSentence) return text;
  return FillPattern(text, [&](const std::string& name) -> std::optional<std::string> {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) return std::nullopt;
    return parts[found - names.begin()].English();
  });
}

Wording Say(std::string pattern, std::vector<std::pair<std::string, Wording>> values) {
  Wording sentence(std::move(pattern));
  sentence.form = Wording::Form::kSentence;
  for (auto& [name, value] : values) {
    sentence.names.push_back(std::move(name));
    sentence.parts.push_back(std::move(value));
  }
  return sentence;
}

Wording Word(std::string term) {
  Wording word(std::move(term));
  word.form = Wording::Form::kWord;
  return word;
}

Wording List(std::vector<Wording> parts, std::string separator) {
  Wording list(std::move(separator));
  list.form = Wording::Form::kList;
  std::erase_if(parts, [](const Wording& part) { return part.empty(); });
  list.parts = std::move(parts);
  return list;
}

Wording Amount(uint64_t count, std::string_view noun) {
  return Say(fmt::format("{{n}} {}{}", noun, count == 1 ? "" : "s"), {{"n", Thousands(count)}});
}

Wording Styled(std::string style, Wording wording) {
  wording.style = std::move(style);
  return wording;
}

Wording LinkedToGame(uint64_t job, uint64_t game, std::optional<int> ply, Wording wording) {
  if (job != 0)
    wording.link =
        fmt::format("/jobs/{}/games/{}{}", job, game, ply ? fmt::format("?ply={}", *ply) : "");
  return wording;
}

Wording LinkedToGames(uint64_t job, const std::map<std::string, std::string>& filter,
                      Wording wording) {
  if (job == 0) return wording;
  std::vector<std::string> query;
  for (const auto& [key, value] : filter) query.push_back(key + "=" + QueryValue(value));
  wording.link = fmt::format("/jobs/{}/games?{}", job, Join(query, "&"));
  return wording;
}

Wording LinkedToJob(uint64_t job, Wording wording) {
  wording.link = fmt::format("/jobs/{}", job);
  return wording;
}

}  // namespace leitai
