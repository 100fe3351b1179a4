#include "job/stats/student.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace leitai {

double StudentT95(double degrees) { return quantile(boost::math::students_t(degrees), 0.975); }

double NormalTailQuantile(double chance) {
  return quantile(complement(boost::math::normal(), chance));
}

double SignTest(int heads, int tails) {
  if (heads == tails) return 1;
  return 2 * cdf(boost::math::binomial(heads + tails, 0.5), std::min(heads, tails));
}

double NormalCdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

double StudentTail(double t, double degrees) {
  return boost::math::cdf(boost::math::students_t(degrees), -t);
}

}  // namespace leitai
