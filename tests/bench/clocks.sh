#!/usr/bin/env bash
# Games that leitai-xiangqi loses on time at a very short time control, with a slot on every core.
# usage: clocks [GAMES [ENGINE]]
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh
games=${1:-2000}
engine=leitai-xiangqi,arg=${2:-modern}

leitai match "$engine,name=a" "$engine,name=b" --tc 0.2+0.002 --margin 10ms \
  --concurrency "$(nproc)" --games "$games" --json >"$scratch/job.json"
jq -r '"\(.endings.time_forfeit // 0) of \(.games) games lost on time",
  (.warnings[] | "warning: \(.)")' "$scratch/job.json"
