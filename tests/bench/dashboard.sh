#!/usr/bin/env bash
# The dashboard's pages for a job of a million games beside one of a thousand, and what 50 tabs cost.
# usage: dashboard
# builds: load_generator
# shellcheck source=tests/bench/load.sh
source tests/bench/load.sh

start_coordinator
start_workers 1000
submit 1000
await leitai job watch --coordinator "$address"
submit 100000000
pause=0.2 await has_games 50000

with_tabs() {
  node tests/bench/tabs.js "$http" 2 &
  measure 75000
  watched=$per_second
  kill $!
}
without_tabs() {
  measure 75000
  alone=$per_second
}
shares=()
for round in 1 2 3 4 5 6; do
  # Each goes first in turn, since the rate falls as the database grows.
  if ((round % 2)); then with_tabs; without_tabs; else without_tabs; with_tabs; fi
  shares+=("$(calculate "$watched / $alone")")
  echo "round $round: ${watched%.*} games a second with the tabs, and ${alone%.*} without"
done
echo "with 50 tabs open, ingest keeps $(median "${shares[@]}") of its rate"

patience=900 pause=0.5 await has_games 1000000
leitai job cancel 2 --coordinator "$address"
stop "$workers"

# answer_time PATH: with a parameter of its own, so that no recent reply is used.
answer_time() { curl -sf --noproxy '*' -o /dev/null -w '%{time_total}' "$http/api/v1/jobs/$1&fresh=$RANDOM$RANDOM"; }

# A name stands for a place that differs between the jobs.
for page in '?' '/games?' '/games?after=MIDDLE' '/games?before=99999999' '/games?engine=b&result=draw&after=MIDDLE' \
  '/games?reason=crash' '/games/MIDDLE?'; do
  small=() large=()
  for _ in {1..41}; do
    small+=("$(answer_time "1${page/MIDDLE/500}")")
    large+=("$(answer_time "2${page/MIDDLE/500000}")")
  done
  printf '%-50s %.2f ms, and %.2f ms for a million games: %.2f times\n' "/api/v1/jobs/N${page%\?}" \
    "$(calculate "1000 * $(median "${small[@]}")")" "$(calculate "1000 * $(median "${large[@]}")")" \
    "$(calculate "$(median "${large[@]}") / $(median "${small[@]}")")"
done
