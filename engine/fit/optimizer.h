// Moves a model down its gradient.
#pragma once

#include <cstdint>

#include <Eigen/Core>

#include "engine/fit/model.h"

namespace leitai::fit {

// A model with random first weights, whose output is 0.
Model NewModel(const network::Design& design, int width, uint64_t seed);

// Adam with decoupled weight decay (Loshchilov and Hutter, "Decoupled weight decay regularization",
// 2019), which pulls toward the start. An input's weights change by a part of their own and by one
// that their family shares, so a rare input learns from those like it.
class Optimizer {
 public:
  explicit Optimizer(Model start);

  const Model& model() const { return model_; }

  // `gradient` is the mean over a batch. `decay` is the share of each input's own change that is
  // taken back.
  void Step(const Eigen::VectorXf& gradient, float rate, float decay);

 private:
  struct Changes {
    explicit Changes(Eigen::Index size);
    void Step(const Eigen::Ref<const Eigen::ArrayXf>& gradient, float rate, int steps);

    Eigen::ArrayXf values;
    // Running means of the gradient and of its square.
    Eigen::ArrayXf first_moment;
    Eigen::ArrayXf second_moment;
  };

  Eigen::VectorXf start_;
  Model model_;
  Changes own_;
  Changes shared_;
  Eigen::ArrayXf shared_gradient_;
  int steps_ = 0;
};

}  // namespace leitai::fit
