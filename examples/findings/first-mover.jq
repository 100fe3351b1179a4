# The first mover's share of the points, with its 95% interval if the games are independent.
#   leitai job show --json | jq -r -f examples/findings/first-mover.jq
def percent: . * 1000 | round / 10;

.first_mover
| ((.wins + .draws / 4) / .games - .score * .score) as $variance
| "\(.score | percent)% ±\(1.96 * ($variance / .games | sqrt) | percent)"
