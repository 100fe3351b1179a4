#!/usr/bin/env bash
# The whole system's games a second, beside a bare loop that plays the same games on the same cores.
# usage: overhead [DEPTH [GAMES [RUNS]]]
# builds: bare_loop
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh
depth=${1:-3}
games=${2:-1000}
runs=${3:-5}

ratios=()
for ((run = 1; run <= runs; run++)); do
  bare=$(seconds build/tests/bare_loop "$depth" "$games" "$(nproc)")
  moves=$(cat "$scratch/output")
  whole=$(seconds leitai match classic classic,threats=on --depth "$depth" --seed 1 --games "$games")
  ratios+=("$(calculate "$bare / $whole")")
  echo "run $run: bare $bare s, whole $whole s; a game takes $(calculate "1000 * $bare * $(nproc) / $games") ms"
done
[[ $(leitai job export --format jsonl | jq -n '[inputs.moves | length] | add') == "$moves" ]] ||
  { echo "The two played different games." >&2 && exit 1; }
echo "the whole system keeps $(median "${ratios[@]}") of the rate (target: 0.95, with games of 10 ms or more)"
