#pragma once

namespace leitai {

// The standard errors in the half-width of a 95% interval, when the variance is known.
inline constexpr double kZ95 = 1.959963984540054;

// The same when it is estimated with this many degrees of freedom: Student's t.
double StudentT95(double degrees);

// The chance that Student's t with this many degrees of freedom is above `t`.
double StudentTail(double t, double degrees);

// The z that a standard normal variable is above with this chance.
double NormalTailQuantile(double chance);

// The chance that a fair coin splits at least as unevenly, either way.
double SignTest(int heads, int tails);

// The chance that a standard normal variable is below z.
double NormalCdf(double z);

}  // namespace leitai
