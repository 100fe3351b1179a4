#!/usr/bin/env bash
# The first mover's score and the repeats in self-play: from the default openings, and from a searched book.
# usage: openings [GAMES [DEPTH]]
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh
games=${1:-10000}
depth=${2:-2}

measure() {
  leitai selfplay classic --game "$game" --depth "$depth" --games "$games" --seed 1 --json "${@:2}" 2>/dev/null |
    jq -r --arg name "$game, $1" '"\($name): first mover \(.first_mover.score * 1000 | round / 10)%," +
      " \(.first_mover.draws) draws and \(.repeats) repeats in \(.games) games"'
}

for game in xiangqi gomoku; do
  measure default
  leitai openings generate modern --game $game --nodes 2000 --score 50 --count "$games" --seed 1 \
    --output "$scratch/book.txt" 2>/dev/null
  measure "a book within 50 by modern" --openings "$scratch/book.txt"
done
