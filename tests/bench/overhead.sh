#!/usr/bin/env bash
# The whole system's games a second, beside a bare loop that plays the same games on the same cores.
# usage: overhead [NODES [GAMES [RUNS]]]
# builds: bare_loop
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh
nodes=${1:-700}
games=${2:-4000}
runs=${3:-6}

run_bare() { bare=$(seconds build/tests/bare_loop "$nodes" "$games" "$(nproc)") && moves=$(cat "$scratch/output"); }
run_whole() { whole=$(seconds leitai match classic classic,threats=on --nodes "$nodes" --seed 1 --games "$games"); }

ratios=()
for ((run = 1; run <= runs; run++)); do
  # Each goes first in turn, so that a drift in the machine's speed favours neither.
  if ((run % 2)); then run_bare; run_whole; else run_whole; run_bare; fi
  ratios+=("$(calculate "$bare / $whole")")
  echo "run $run: bare $bare s, whole $whole s; a game takes $(calculate "1000 * $bare * $(nproc) / $games") ms"
done
[[ $(leitai job export --format jsonl | jq -n '[inputs.moves | length] | add') == "$moves" ]] ||
  { echo "The two played different games." >&2 && exit 1; }
echo "the whole system keeps $(median "${ratios[@]}") of the rate"
