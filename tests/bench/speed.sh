#!/usr/bin/env bash
# Whether `leitai speed` finds an engine as fast as itself, and finds one that is 2% slower.
# usage: speed [EQUAL_RUNS [SLOWER_RUNS]]
# builds: busy_engine
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh
equal_runs=${1:-100}
slower_runs=${2:-20}

engine=build/tests/busy_engine

# compare PERCENT RUNS CONDITION: in how many runs the condition holds of the ratio's interval.
compare() {
  local held=0 times=()
  for ((run = 1; run <= $2; run++)); do
    times+=("$(seconds leitai speed "$engine,name=base,arg=100" "$engine,name=other,arg=$1" --depths 3 --max-time 2m)")
    if leitai job show --json | jq -e ".summaries[1] | $3" >/dev/null; then held=$((held + 1)); fi
  done
  echo "$held of $2 runs; the median took $(median "${times[@]}") s," \
    "the longest $(printf '%s\n' "${times[@]}" | sort -g | tail -n 1) s"
}

echo "against itself, the interval holds 1.0:" \
  "$(compare 100 "$equal_runs" '.ratio - .ratio_error <= 1 and 1 <= .ratio + .ratio_error')"
echo "2% slower, the interval is above 1.0:" \
  "$(compare 102 "$slower_runs" '.ratio - .ratio_error > 1')"
