#include "engine/fit/optimizer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/random.h"

namespace leitai::fit {
namespace {

constexpr float kFirstMomentDecay = 0.9F;
constexpr float kSecondMomentDecay = 0.999F;
// Gradients far below this move a weight little, so that noise in a rare input does not.
constexpr float kGradientFloor = 1e-5F;
// Keeps the running means from the tiny numbers with which processors are slow.
constexpr float kNearlyZero = 1e-15F;

Eigen::Index FamilyWeights(const network::Layout& layout) {
  return (std::ranges::max(layout.design->families) + 1) * layout.width;
}

}  // namespace

Model NewModel(const network::Design& design, int width, uint64_t seed) {
  Model model{{&design, width}};
  const network::Layout& layout = model.layout;
  Random random(seed);
  const auto noise = [&](Eigen::Index size, double spread) {
    Eigen::VectorXf values(size);
    for (float& value : values) value = (2 * random.Fraction() - 1) * std::sqrt(3) * spread;
    return values;
  };
  model.weights.setZero(layout.size());
  const Eigen::VectorXf shared = noise(FamilyWeights(layout), design.family_spread);
  for (int input = 0; input < design.inputs(); ++input) {
    model.weights.segment(layout.row(input), width) =
        shared.segment(design.families[input] * width, width) + noise(width, design.input_spread);
  }
  model.weights.segment(layout.biases(), width).setConstant(design.first_bias);
  const Eigen::VectorXf units = noise(2 * width * design.head_units, 1 / std::sqrt(2 * width));
  for (const Side mover : kSides)
    model.weights.segment(layout.head(mover).rows + 2 * width, units.size()) = units;
  return model;
}

Optimizer::Changes::Changes(Eigen::Index size)
    : values(Eigen::ArrayXf::Zero(size)), first_moment(values), second_moment(values) {}

void Optimizer::Changes::Step(const Eigen::Ref<const Eigen::ArrayXf>& gradient, float rate,
                              int steps) {
  first_moment += (1 - kFirstMomentDecay) * (gradient + kNearlyZero - first_moment);
  second_moment += (1 - kSecondMomentDecay) * (gradient.square() + kNearlyZero - second_moment);
  const float first_scale = 1 / (1 - std::pow(kFirstMomentDecay, steps));
  const float second_scale = 1 / (1 - std::pow(kSecondMomentDecay, steps));
  values -=
      rate * first_scale * first_moment / ((second_scale * second_moment).sqrt() + kGradientFloor);
}

Optimizer::Optimizer(Model start)
    : start_(start.weights),
      model_(std::move(start)),
      own_(start_.size()),
      shared_(FamilyWeights(model_.layout)) {}

void Optimizer::Step(const Eigen::VectorXf& gradient, float rate, float decay) {
  const network::Layout& layout = model_.layout;
  const std::vector<uint16_t>& families = layout.design->families;
  const int width = layout.width;
  shared_gradient_.setZero(shared_.values.size());
  for (int input = 0; input < std::ssize(families); ++input) {
    shared_gradient_.segment(families[input] * width, width) +=
        gradient.segment(layout.row(input), width).array();
  }
  ++steps_;
  shared_.Step(shared_gradient_, rate, steps_);
  own_.Step(gradient.array(), rate, steps_);
  own_.values.head(layout.biases()) *= 1 - decay;

  model_.weights = start_ + own_.values.matrix();
  for (int input = 0; input < std::ssize(families); ++input) {
    model_.weights.segment(layout.row(input), width) +=
        shared_.values.segment(families[input] * width, width).matrix();
  }
  model_.Clip();
}

}  // namespace leitai::fit
