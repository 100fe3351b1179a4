// A network in floating point: what it makes of an example, and the gradient of its loss.
#pragma once

#include <Eigen/Core>

#include "engine/fit/examples.h"
#include "engine/network/network.h"

namespace leitai::fit {

// Its weights lie as the Layout says, and 1 stands for 1.
struct Model {
  static Model Of(const network::Network& network);

  // Brings each weight into the range that a Network can hold.
  void Clip();
  network::Network Quantized() const;

  network::Layout layout;
  Eigen::VectorXf weights;
};

// Runs models on one example after another. Not thread-safe.
class ModelRunner {
 public:
  // Gives the evaluation.
  float Forward(const Model& model, const network::Encoding& encoding);

  // After Forward: the chance of each group's move. `encoding` must have a group with a move.
  const Eigen::ArrayXf& MoveChances(const Model& model, const network::Encoding& encoding);

  // Adds the gradient of the example's loss: the cross-entropy of its evaluation, which foretells a
  // score by `slope`, and `move_weight` times that of the move played.
  void AddGradient(const Model& model, const Example& example, float slope, float move_weight,
                   Eigen::VectorXf& gradient);

 private:
  void AddFirstLayerGradient(const Model& model, const network::Encoding& encoding,
                             Eigen::VectorXf& gradient) const;

  // A column for each group, with the mover's view first.
  Eigen::MatrixXf active_;
  Eigen::VectorXf pooled_;
  // Before the activation.
  Eigen::VectorXf head_sums_;
  float correction_ = 0;
  Eigen::ArrayXf chances_;
  // The loss's derivatives by the pooled activations, and by each group's
  // promise as the network gives it.
  Eigen::VectorXf by_pooled_;
  Eigen::VectorXf by_promises_;
};

}  // namespace leitai::fit
