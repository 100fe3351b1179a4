#!/usr/bin/env bash
# How long `stats` takes to rate 10,000 players, and the memory of `stats` and `judge` on a large file.
# usage: records
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh

# measure TITLE COMMAND...
measure() {
  /usr/bin/time -o "$scratch/time" -f '%e s, %M KiB' "${@:2}" >/dev/null
  echo "$1: $(cat "$scratch/time")"
}

# games REACH: 100,000 results, each between players whose numbers are at most REACH apart.
games() {
  awk -v reach="$1" 'BEGIN {
    srand(1)
    split("1-0 0-1 1/2-1/2", results)
    for (game = 0; game < 100000; ++game) {
      first = game % 10000
      printf "[White \"p%d\"]\n[Black \"p%d\"]\n\n%s\n\n", first,
        (first + 1 + int(rand() * reach)) % 10000, results[1 + int(rand() * 3)]
    }
  }'
}

for reach in 20 9999; do
  games $reach >"$scratch/players.pgn"
  measure "10,000 players, opponents within $reach" leitai stats "$scratch/players.pgn"
done

leitai match classic modern --depth 1 --games 1000 --seed 1 >/dev/null 2>&1
leitai job export --output "$scratch/part.pgn"
for copies in 5 50; do
  for _ in $(seq $copies); do cat "$scratch/part.pgn"; done >"$scratch/large.pgn"
  for command in judge stats; do
    measure "$command, $(du -m "$scratch/large.pgn" | cut -f 1) MiB" leitai $command "$scratch/large.pgn"
  done
done
