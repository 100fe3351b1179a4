#include "engine/fit/model.h"

#include <cmath>
#include <limits>

namespace leitai::fit {
namespace {

using network::Encoding;
using network::Layout;

// Every width is a multiple of it, and two of them fit in a processor's registers.
constexpr int kChunkSize = 16;
using Chunk = Eigen::Array<float, kChunkSize, 1>;

// Far below the limit of 16 bits, since many rows are summed.
constexpr float kMaxFirstWeight = 4;

// Calls `visit(start, size, unit, limit)` for each run of weights that are stored alike.
template <typename Visitor>
void ForEachRun(const Layout& layout, Visitor visit) {
  const auto run = [&](size_t start, size_t end, float unit, float most) {
    visit(static_cast<Eigen::Index>(start), static_cast<Eigen::Index>(end - start), unit,
          most / unit);
  };
  run(0, layout.head(kFirst).rows, network::kUnit, kMaxFirstWeight * network::kUnit);
  for (const Side mover : kSides) {
    if (mover == kSecond && !layout.design->has_head_per_side) break;
    const Layout::Head head = layout.head(mover);
    run(head.rows, head.biases, network::kHeadUnit, layout.max_head_weight());
    run(head.biases, head.promises, network::kUnit, INT16_MAX);
    run(head.promises, head.end, network::kHeadUnit, INT16_MAX);
  }
}

// The rows of an input in the mover's view and in the other side's.
std::array<size_t, 2> RowsOf(const Layout& layout, Side mover, int input) {
  const size_t first = layout.row(input);
  const size_t second = layout.row(layout.design->flipped[input]);
  return mover == kFirst ? std::array{first, second} : std::array{second, first};
}

// The parts of a head, within the weights or their gradient.
template <typename Vector>
auto HeadParts(const Layout& layout, Side mover, Vector& all) {
  using Matrix =
      std::conditional_t<std::is_const_v<Vector>, const Eigen::MatrixXf, Eigen::MatrixXf>;
  const Layout::Head head = layout.head(mover);
  const int units = layout.design->head_units;
  return std::tuple(Eigen::Map<Matrix>(all.data() + head.rows, 2 * layout.width, units + 1),
                    Eigen::Map<Vector>(all.data() + head.biases, units + 1),
                    Eigen::Map<Vector>(all.data() + head.outputs, units),
                    Eigen::Map<Vector>(all.data() + head.promises, 2 * layout.width));
}

float PoolScale(const Layout& layout) { return std::ldexp(1.0F, -layout.design->pool_shift); }

}  // namespace

Model Model::Of(const network::Network& network) {
  Model model{network.layout, Eigen::Map<const Eigen::VectorX<int16_t>>(network.weights.data(),
                                                                        std::ssize(network.weights))
                                  .cast<float>()};
  ForEachRun(model.layout, [&](Eigen::Index start, Eigen::Index size, float unit, float /*limit*/) {
    model.weights.segment(start, size) /= unit;
  });
  return model;
}

void Model::Clip() {
  ForEachRun(layout, [&](Eigen::Index start, Eigen::Index size, float /*unit*/, float limit) {
    weights.segment(start, size) = weights.segment(start, size).cwiseMin(limit).cwiseMax(-limit);
  });
  // Groups with no input are left out, so they must add nothing.
  if (layout.design->max_groups > 1) {
    auto biases = weights.segment(static_cast<Eigen::Index>(layout.biases()), layout.width);
    biases = biases.cwiseMin(0);
  }
}

network::Network Model::Quantized() const {
  network::Network network{layout, std::vector<int16_t>(weights.size())};
  ForEachRun(layout, [&](Eigen::Index start, Eigen::Index size, float unit, float /*limit*/) {
    for (Eigen::Index i = start; i < start + size; ++i)
      network.weights[i] = static_cast<int16_t>(std::lround(weights[i] * unit));
  });
  return network;
}

float ModelRunner::Forward(const Model& model, const Encoding& encoding) {
  const Layout& layout = model.layout;
  if (active_.rows() != 2 * layout.width || active_.cols() < layout.design->max_groups)
    active_.resize(2 * layout.width, layout.design->max_groups);
  pooled_.setZero(2 * layout.width);
  for (int at = 0; at < layout.width; at += kChunkSize) {
    const float* weights = model.weights.data() + at;
    size_t next = 0;
    for (Eigen::Index group = 0; group < std::ssize(encoding.groups); ++group) {
      Chunk own = Chunk::Map(weights + layout.biases());
      Chunk other = own;
      for (; next < encoding.groups[group].end; ++next) {
        const auto [input, count] = encoding.terms[next];
        const auto [own_row, other_row] = RowsOf(layout, encoding.mover, input);
        own += count * Chunk::Map(weights + own_row);
        other += count * Chunk::Map(weights + other_row);
      }
      Chunk::Map(&pooled_[at]) += Chunk::Map(&active_(at, group)) = own.max(0).min(1);
      Chunk::Map(&pooled_[layout.width + at]) += Chunk::Map(&active_(layout.width + at, group)) =
          other.max(0).min(1);
    }
  }
  pooled_ *= PoolScale(layout);

  const auto [rows, biases, outputs, promises] = HeadParts(layout, encoding.mover, model.weights);
  head_sums_ = biases + rows.transpose().lazyProduct(pooled_);
  correction_ = network::kEvaluationUnit *
                (head_sums_[0] + head_sums_.tail(outputs.size()).cwiseMax(0).dot(outputs));
  return encoding.Evaluation(correction_);
}

const Eigen::ArrayXf& ModelRunner::MoveChances(const Model& model, const Encoding& encoding) {
  const auto promises = std::get<3>(HeadParts(model.layout, encoding.mover, model.weights));
  // Low enough for its chance to vanish, and high enough not to slow the arithmetic down.
  constexpr float kHopeless = -30;
  chances_.setConstant(std::ssize(encoding.groups), std::numeric_limits<float>::lowest());
  for (Eigen::Index group = 0; group < chances_.size(); ++group) {
    if (!encoding.groups[group].move) continue;
    chances_[group] = (encoding.groups[group].promise +
                       network::kPromiseUnit * active_.col(group).dot(promises)) /
                      model.layout.design->promise_scale;
  }
  chances_ = (chances_ - chances_.maxCoeff()).max(kHopeless).exp();
  chances_ /= chances_.sum();
  return chances_;
}

void ModelRunner::AddGradient(const Model& model, const Example& example, float slope,
                              float move_weight, Eigen::VectorXf& gradient) {
  const Layout& layout = model.layout;
  const Encoding& encoding = example.encoding;
  const float expected = 1 / (1 + std::exp(-slope * Forward(model, encoding)));
  const float by_output = (expected - example.target) * slope * network::kEvaluationUnit *
                          encoding.gains[encoding.base + correction_ < 0 ? 1 : 0];

  const auto [rows, biases, outputs, promises] = HeadParts(layout, encoding.mover, model.weights);
  auto [by_rows, by_biases, by_outputs, by_promises] = HeadParts(layout, encoding.mover, gradient);
  by_outputs += by_output * head_sums_.tail(outputs.size()).cwiseMax(0);
  by_pooled_.setZero(pooled_.size());
  for (Eigen::Index row = 0; row < head_sums_.size(); ++row) {
    if (row > 0 && head_sums_[row] <= 0) continue;
    const float by_sum = row == 0 ? by_output : by_output * outputs[row - 1];
    by_biases[row] += by_sum;
    by_rows.col(row) += by_sum * pooled_;
    by_pooled_ += by_sum * PoolScale(layout) * rows.col(row);
  }

  by_promises_.setZero(std::ssize(encoding.groups));
  if (example.chosen >= 0) {
    by_promises_ = MoveChances(model, encoding);
    by_promises_[example.chosen] -= 1;
    by_promises_ *= move_weight * network::kPromiseUnit / layout.design->promise_scale;
    by_promises.noalias() += active_.leftCols(by_promises_.size()) * by_promises_;
  }
  AddFirstLayerGradient(model, encoding, gradient);
}

void ModelRunner::AddFirstLayerGradient(const Model& model, const Encoding& encoding,
                                        Eigen::VectorXf& gradient) const {
  const Layout& layout = model.layout;
  const float* promises = model.weights.data() + layout.head(encoding.mover).promises;
  for (int at = 0; at < layout.width; at += kChunkSize) {
    float* by_weights = gradient.data() + at;
    size_t next = 0;
    for (Eigen::Index group = 0; group < std::ssize(encoding.groups); ++group) {
      const auto by_sums = [&](int start) -> Chunk {
        const auto active = Chunk::Map(&active_(start, group));
        // 1 between the ends of the range and 0 at them, but with no branch.
        const Chunk passes = (active * (1 - active) * 1e12F).min(1);
        return passes * (Chunk::Map(&by_pooled_[start]) +
                         by_promises_[group] * Chunk::Map(promises + start));
      };
      const Chunk own = by_sums(at);
      const Chunk other = by_sums(layout.width + at);
      Chunk::Map(by_weights + layout.biases()) += own + other;
      for (; next < encoding.groups[group].end; ++next) {
        const auto [input, count] = encoding.terms[next];
        const auto [own_row, other_row] = RowsOf(layout, encoding.mover, input);
        Chunk::Map(by_weights + own_row) += count * own;
        Chunk::Map(by_weights + other_row) += count * other;
      }
    }
  }
}

}  // namespace leitai::fit
