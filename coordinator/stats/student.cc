#include "coordinator/stats/student.h"

#include <boost/math/distributions/students_t.hpp>

namespace leitai {

double StudentT95(double degrees) { return quantile(boost::math::students_t(degrees), 0.975); }

}  // namespace leitai
