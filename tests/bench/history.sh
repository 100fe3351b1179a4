#!/usr/bin/env bash
# How long a history of 1,000 commits, and the ratings over its jobs, take to show.
# usage: history [COMMITS]
# builds: long_history
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh

build/tests/long_history "$LEITAI_DATA" "${1:-1000}"
echo "$(sqlite3 "$LEITAI_DATA/leitai.db" 'SELECT count(*) FROM jobs') jobs"
for command in "job show 1" "job show 1 --json" "ratings" "job list"; do
  times=()
  # shellcheck disable=SC2086 # Each word is an argument.
  for _ in 1 2 3 4 5; do times+=("$(seconds leitai $command)"); done
  echo "$command: $(median "${times[@]}") s"
done
