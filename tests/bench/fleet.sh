#!/usr/bin/env bash
# What a coordinator takes in from 1,000 and 10,000 workers, and what 2 million stored games cost it.
# usage: fleet [workers|growth]
# builds: load_generator
# shellcheck source=tests/bench/load.sh
source tests/bench/load.sh

with_workers() {
  rm -rf "$LEITAI_DATA"
  start_coordinator
  start_workers "$1"
  local idle
  idle=$(megabytes VmRSS)
  submit 100000000
  pause=0.2 await has_games 50000
  measure 450000
  echo "$1 workers: ${per_cpu%.*} games for each CPU second, ${per_second%.*} a second, $idle MB idle, at most $(megabytes VmHWM) MB"
  stop "$workers" "$coordinator"
}

# at_size GAMES: plays on until the job has that many, and measures there.
at_size() {
  local shows=() restarts=() start memory
  start_workers 1000
  patience=1800 pause=0.5 await has_games $(($1 - 100000))
  measure 100000
  memory=$(megabytes VmHWM)
  stop "$workers"
  for _ in {1..15}; do shows+=("$(seconds leitai job show --coordinator "$address")"); done
  for _ in {1..9}; do
    stop "$coordinator"
    start=$EPOCHREALTIME
    start_coordinator
    restarts+=("$(calculate "$EPOCHREALTIME - $start")")
  done
  echo "$1 games: ${per_cpu%.*} games for each CPU second, ${per_second%.*} a second, at most $memory MB;" \
    "job show $(median "${shows[@]}") s, restart $(median "${restarts[@]}") s"
}

if [[ ${1:-workers} == workers ]]; then
  with_workers 1000
  with_workers 10000
fi
if [[ ${1:-growth} == growth ]]; then
  rm -rf "$LEITAI_DATA"
  start_coordinator
  submit 100000000
  at_size 200000
  at_size 2000000
  echo "the database takes $(du -m "$LEITAI_DATA/leitai.db" | cut -f 1) MiB"
fi
