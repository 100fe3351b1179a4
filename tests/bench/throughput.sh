#!/usr/bin/env bash
# Games a second through the whole path, beside c-gomoku-cli, with engines that answer at once.
# usage: throughput C_GOMOKU_CLI [GAMES [RUNS]]
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh
peer=${1:?give the path of c-gomoku-cli}
games=${2:-20000}
runs=${3:-5}

engine=$scratch/pbrain-instant
cc -O2 tests/bench/instant_gomoku.c -o "$engine"

ours=()
theirs=()
for ((run = 1; run <= runs; run++)); do
  rm -rf "$LEITAI_DATA"
  time=$(seconds leitai match --game gomoku "$engine,arg=1" "$engine,arg=2" \
    --openings none --tc 60 --concurrency 2 --games "$games")
  leitai job show --json | jq -e '.endings | keys - ["five", "board_full"] == []' >/dev/null
  ours+=("$(calculate "$games / $time")")
  time=$(seconds "$peer" -each tc=60 -engine name=a "cmd=$engine 1" -engine name=b "cmd=$engine 2" \
    -rule 0 -boardsize 15 -concurrency 2 -games "$games")
  theirs+=("$(calculate "$games / $time")")
  echo "run $run: Leitai ${ours[-1]} games/s, c-gomoku-cli ${theirs[-1]} games/s"
done
echo "medians: Leitai $(median "${ours[@]}"), c-gomoku-cli $(median "${theirs[@]}")," \
  "ratio $(calculate "$(median "${ours[@]}") / $(median "${theirs[@]}")")"
