#!/usr/bin/env bash
# Costs that must not grow faster than the job: of many programs, of tuning, and of a long list of jobs.
# usage: growth [programs|tuning|list]
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh

# cpu_seconds COMMAND...: what it takes with all that it starts.
cpu_seconds() {
  /usr/bin/time -o "$scratch/time" -f '%U + %S' "$@" >"$scratch/output" 2>&1 || { cat "$scratch/output" >&2 && return 1; }
  calculate "$(cat "$scratch/time")"
}

# Each tournament has about 40,000 games.
programs() {
  cc -O2 tests/bench/instant_gomoku.c -o "$scratch/pbrain-instant"
  local count games
  for count in 6 64; do
    games=$((40320 / (count * (count - 1) / 2)))
    echo "$count programs: $(cpu_seconds leitai tournament --game gomoku "$scratch/pbrain-instant,arg={1..$count}" \
      --openings none --tc 60 --games "$games") s of CPU"
  done
}

# coordinator_ms GAMES ARGUMENT...: the coordinator's own time for each game of a job.
coordinator_ms() {
  local coordinator worker address
  leitai coordinator --listen 127.0.0.1:0 --quiet >"$scratch/said" &
  coordinator=$!
  await grep -q listening "$scratch/said"
  address=$(awk '/listening/ { print $3 }' "$scratch/said")
  leitai worker --coordinator "$address" --quiet &
  worker=$!
  seconds leitai "${@:2}" --games "$1" --coordinator "$address" >/dev/null
  awk -v tick="$(getconf CLK_TCK)" -v games="$1" '{ printf "%.3f\n", ($14 + $15) * 1000 / tick / games }' "/proc/$coordinator/stat"
  kill "$worker" && wait "$worker"
  kill "$coordinator" && wait "$coordinator"
  rm "$scratch/said"
}

tuning() {
  local terms=(--game xiangqi --depth 1 --max-plies 100 --seed 1) parameters
  echo "a match: $(coordinator_ms 10000 match classic classic,horse_value=1 "${terms[@]}") ms of the coordinator's for each game"
  echo "tuning 1 parameter: $(coordinator_ms 10000 tune classic --param horse_value=1..900 "${terms[@]}") ms"
  mapfile -t parameters < <(leitai engines --game xiangqi --json | jq -r '.engines[] | select(.name == "modern") |
    .settings[] | select(.name | endswith("_mg")) | "--param=\(.name)=\(.default - 20)..\(.default + 20)"' | head -n 100)
  echo "tuning 100: $(coordinator_ms 4000 tune modern "${parameters[@]}" "${terms[@]}") ms"
}

list() {
  rm -rf "$LEITAI_DATA"
  leitai match patterns runs --games 100 >/dev/null 2>&1
  # Copies of that job, without the games, which a list does not read.
  sqlite3 "$LEITAI_DATA/leitai.db" "
    WITH RECURSIVE ids(copy) AS (SELECT 2 UNION ALL SELECT copy + 1 FROM ids WHERE copy < 2000)
    INSERT INTO jobs (id, key, created, state, standing_owner, spec, incidents, request_hash)
      SELECT copy, copy, created, state, standing_owner, spec, incidents, '' FROM ids, jobs;
    INSERT INTO totals SELECT id, units, totals, workers FROM jobs, totals WHERE id > 1"
  echo "job list: $(seconds leitai job list) s for $(grep -c '100 games' "$scratch/output") jobs"
}

for part in ${1:-programs tuning list}; do "$part"; done
