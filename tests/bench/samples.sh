#!/usr/bin/env bash
# The memory that exporting one million samples takes, and ten million.
# usage: samples
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh

for positions in 1000000 10000000; do
  leitai selfplay random --game xiangqi --openings none --positions $positions >/dev/null 2>&1
  for flags in --zstd --unique; do
    /usr/bin/time -o "$scratch/time" -f '%M KiB, %e s' leitai job export --samples $flags >/dev/null 2>"$scratch/said"
    echo "$(cut -d ' ' -f 1 "$scratch/said") samples, $flags: $(cat "$scratch/time")"
  done
done
