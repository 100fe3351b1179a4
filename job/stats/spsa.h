// Simultaneous perturbation stochastic approximation, with the gains of Spall, "Implementation of
// the simultaneous perturbation algorithm for stochastic optimization" (1998), set by their last
// values as in fishtest.
#pragma once

#include <cmath>
#include <cstdint>

namespace leitai {

// One parameter's gains at iteration `k` of `iterations`, counted from 1.
struct SpsaGains {
  SpsaGains(double c_end, double r_end, uint64_t k, uint64_t iterations) {
    constexpr double kAlpha = 0.602;
    constexpr double kGamma = 0.101;
    const auto total = static_cast<double>(iterations);
    const double stability = total / 10;
    step = c_end * std::pow(total / k, kGamma);
    move = r_end * c_end * c_end * std::pow((stability + total) / (stability + k), kAlpha) / step;
  }

  // How far to either side the two engines play.
  double step;
  // How far the parameter moves toward a side for each game that it wins more than it loses.
  double move;
};

}  // namespace leitai
