#include "job/stats/student.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>

namespace leitai {
namespace {

// By default Boost works in long doubles, which takes many times as long.
using Student = boost::math::students_t_distribution<
    double, boost::math::policies::policy<boost::math::policies::promote_double<false>>>;

}  // namespace

double StudentT95(double degrees) { return quantile(Student(degrees), 0.975); }

double NormalTailQuantile(double chance) {
  return quantile(complement(boost::math::normal(), chance));
}

double SignTest(int heads, int tails) {
  if (heads == tails) return 1;
  return 2 * cdf(boost::math::binomial(heads + tails, 0.5), std::min(heads, tails));
}

double NormalCdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

double StudentTail(double t, double degrees) { return boost::math::cdf(Student(degrees), -t); }

}  // namespace leitai
