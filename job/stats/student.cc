#include "job/stats/student.h"

#include <cmath>
#include <numbers>

#include <boost/math/distributions/students_t.hpp>

namespace leitai {

double StudentT95(double degrees) { return quantile(boost::math::students_t(degrees), 0.975); }

double NormalCdf(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

double StudentTail(double t, double degrees) {
  return boost::math::cdf(boost::math::students_t(degrees), -t);
}

}  // namespace leitai
