#!/usr/bin/env bash
# The speed of `neural` with the best vector code, with the portable code, and of `modern`.
# usage: vector [TIME]
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh

for pair in xiangqi:leitai-xiangqi:9 gomoku:pbrain-leitai:10; do
  IFS=: read -r game program depth <<<"$pair"
  leitai speed --game "$game" "$program,name=vector" "$program,name=portable,env=LEITAI_CPU=portable" \
    "$program,name=modern,arg=modern" --depths "$depth" --max-time "${1:-30s}" --seed 1 || true
done
