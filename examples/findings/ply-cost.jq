# How many times as long each depth thinks for a move as the depth below it does, in the games
# between the two: the geometric mean over those games, with its 95% interval.
#   leitai job export --format jsonl | jq -n -r -f examples/findings/ply-cost.jq
def mean: add / length;
def depth: capture("depth=(?<n>[0-9]+)").n | tonumber;
def pace($side): [.seconds as $all | range($side; $all | length; 2) | $all[.] | values] | mean;
def rounded: exp * 10 | round / 10;

[inputs | ((.first | depth) - (.second | depth)) as $lead | select($lead | fabs == 1)
  | select(.opening_plies + 2 <= (.moves | length))
  | {depth: ([.first, .second] | map(depth) | max), ratio: ($lead * (pace(0) / pace(1) | log))}]
| group_by(.depth)[] | (map(.ratio) | mean) as $mean
| (1.96 * ((map(pow(.ratio - $mean; 2)) | mean) / length | sqrt)) as $error
| "depth \(.[0].depth): \($mean | rounded) times (\($mean - $error | rounded) to \($mean + $error | rounded))"
