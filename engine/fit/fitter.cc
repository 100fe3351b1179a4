#include "engine/fit/fitter.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace leitai::fit {
namespace {

absl::StatusOr<std::vector<int>> ChooseWeights(const EngineType& type,
                                               const std::vector<std::string>& only) {
  std::vector<std::string> names;
  std::vector<int> chosen;
  for (size_t i = 0; i < type.settings.size(); ++i) {
    const SettingSpec& spec = type.settings[i];
    if (spec.term.empty()) continue;
    names.push_back(spec.name);
    const auto names_it = [&](const std::string& name) { return Lower(name) == spec.name; };
    if (only.empty() || std::ranges::any_of(only, names_it)) chosen.push_back(static_cast<int>(i));
  }
  for (const std::string& name : only) {
    if (std::ranges::find(names, Lower(name)) != names.end()) continue;
    return BadInput("{} has no weight {} to fit; {}", type.name, Quoted(name),
                    Suggestion(name, names));
  }
  return chosen;
}

}  // namespace

absl::StatusOr<Fitter> Fitter::Create(const EngineType& type, const Settings& start,
                                      const Options& options) {
  if (!type.linearize) return BadInput("{} has no evaluation to fit", type.name);
  RETURN_IF_ERROR(options.Check());
  ASSIGN_OR_RETURN(std::vector<int> fitted, ChooseWeights(type, options.only));
  return Fitter(type, start, options, std::move(fitted));
}

Fitter::Fitter(const EngineType& type, const Settings& start, const Options& options,
               std::vector<int> fitted)
    : type_(&type),
      start_(start),
      options_(options),
      linearize_(type.linearize(start)),
      fitted_(std::move(fitted)),
      unknown_of_(type.settings.size(), -1) {
  for (size_t i = 0; i < fitted_.size(); ++i) unknown_of_[fitted_[i]] = static_cast<int>(i);
}

bool Fitter::full() const {
  return std::ssize(training_.samples) + std::ssize(held_out_.samples) >= options_.max_positions;
}

void Fitter::AddGame(uint64_t identity, Position& position, std::span<const PlayedMove> moves,
                     Result result) {
  if (full()) return;
  Part& part = options_.HoldsOut(identity) ? held_out_ : training_;
  ++part.games;
  const size_t samples_before = part.samples.size();
  std::vector<Ply> plies;
  for (const auto& [move, score] : moves) {
    Ply& ply = plies.emplace_back();
    if (score) ply.score = std::clamp(*score, -kMateScore, kMateScore);
    const int half_points = HalfPoints(result, position.turn());
    if (plies.size() == moves.size()) ply.half_points = half_points;
    const bool sees_the_end = std::abs(ply.score.value_or(0)) > kMaxEvaluation;
    if (!full() && !sees_the_end && position.IsQuiet(move)) {
      if (const LinearForm form = linearize_(position); form.quiet) {
        part.samples.push_back(SampleOf(form));
        part.samples.back().target = half_points / 2.0F;
        ply.sampled = true;
      }
    }
    position.Play(move);
  }
  if (&part == &training_ && options_.score_share > 0 && part.samples.size() > samples_before) {
    plies_.insert(plies_.end(), plies.begin(), plies.end());
  }
}

void Fitter::BlendInScores(double slope) {
  auto sample = training_.samples.rbegin();
  // For the side to move.
  double expected = 0;
  for (size_t left = plies_.size(); left > 0; --left) {
    const Ply& ply = plies_[left - 1];
    expected = ply.half_points ? *ply.half_points / 2.0 : 1 - expected;
    if (ply.score) expected = options_.Expected(*ply.score, slope, expected);
    if (!ply.sampled) continue;
    sample->target = std::lerp(sample->target, expected, options_.score_share);
    ++sample;
  }
}

Sample Fitter::SampleOf(const LinearForm& form) const {
  std::vector<double> sums(fitted_.size());
  for (const auto& [setting, coefficient] : form.terms) {
    if (unknown_of_[setting] >= 0) sums[unknown_of_[setting]] += coefficient;
  }
  Sample sample{.evaluation = static_cast<float>(form.At(start_))};
  sample.factors.reserve(sums.size() - std::ranges::count(sums, 0.0));
  for (uint32_t unknown = 0; unknown < sums.size(); ++unknown) {
    if (sums[unknown] != 0) sample.factors.push_back({unknown, static_cast<float>(sums[unknown])});
  }
  return sample;
}

std::vector<double> Fitter::Solve(double slope) {
  std::vector<Unknown> unknowns;
  for (const int setting : fitted_) {
    const SettingSpec& spec = type_->settings[setting];
    const double value = start_.at(setting);
    unknowns.push_back({spec.min - value, spec.max - value});
  }
  Samples& samples = training_.samples;
  std::vector<float> results;
  for (const Sample& sample : samples) results.push_back(sample.target);
  BlendInScores(slope);
  std::vector<double> changes = FitChanges(samples, slope, unknowns, options_.prior);
  for (size_t i = 0; i < samples.size(); ++i) samples[i].target = results[i];
  for (double& change : changes) change = std::round(change);
  return changes;
}

absl::StatusOr<Report> Fitter::Fit() && {
  if (training_.samples.empty()) return BadInput("the games have no quiet position to learn from");
  const std::optional<double> slope = FitSlope(training_.samples);
  if (!slope) {
    return BadInput("{}'s evaluation does not predict the results of these {} games; play more",
                    type_->name, training_.games);
  }
  const std::vector<double> changes = Solve(*slope);
  const auto loss_of = [&](const Part& part) {
    return Loss{.games = part.games,
                .positions = std::ssize(part.samples),
                .before = MeanLoss(part.samples, *slope, std::vector<double>(changes.size())),
                .after = MeanLoss(part.samples, *slope, changes)};
  };
  Report report{.scale = 1 / *slope, .training = loss_of(training_)};
  if (!held_out_.samples.empty()) report.held_out = loss_of(held_out_);
  for (size_t i = 0; i < changes.size(); ++i) {
    if (changes[i] == 0) continue;
    const SettingSpec& spec = type_->settings[fitted_[i]];
    report.changed[spec.name] = spec.Text(start_.at(fitted_[i]) + static_cast<int>(changes[i]));
  }
  return report;
}

}  // namespace leitai::fit
