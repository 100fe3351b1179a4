# shellcheck shell=bash
# shellcheck disable=SC2034 # The benchmarks read what is set here.
# A coordinator under the load generator, for the benchmarks that need one.
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh
ulimit -n "$(ulimit -Hn)"
generator=build/tests/load_generator
$generator book "$scratch/book.txt"

start_coordinator() {
  leitai coordinator --listen 127.0.0.1:0 --http 127.0.0.1:0 --quiet >"$scratch/said" &
  coordinator=$!
  pause=0.002 await grep -q listening "$scratch/said"
  address=$(awk '/listening/ { print $3 }' "$scratch/said")
  http=$(awk '/serving/ { print $2 }' "$scratch/said")
}

stop() { kill "$@" && { wait "$@" || true; } && : >"$scratch/said"; }

start_workers() {
  $generator "$address" "$LEITAI_DATA/worker.token" "$1" >"$scratch/connected" &
  workers=$!
  await grep -q connected "$scratch/connected"
}

# submit GAMES. The job is timed, as a real one is, so no unit is raced or played twice.
submit() {
  leitai match classic,name=a classic,name=b --tc 10+0.1 --max-plies 110 --games "$1" \
    --openings "$scratch/book.txt" --coordinator "$address" --detach >/dev/null 2>&1
}

metric() { curl -sf --noproxy '*' "$http/metrics" | awk -v name="leitai_$1" '$1 == name { printf "%d\n", $2 }'; }
has_games() { (($(metric counted_units) * 2 >= $1)); }
cpu_seconds() { awk -v tick="$(getconf CLK_TCK)" '{ print ($14 + $15) / tick }' "/proc/$coordinator/stat"; }
megabytes() { awk -v key="$1:" '$1 == key { printf "%d\n", $2 / 1000 * 1.024 }' "/proc/$coordinator/status"; }

# measure GAMES: sets the rates at which that many more are replayed and on disk.
measure() {
  local games cpu start=$EPOCHREALTIME
  games=$(metric games_total) cpu=$(cpu_seconds)
  pause=0.2 await has_games $((2 * $(metric counted_units) + $1))
  games=$(($(metric games_total) - games))
  per_cpu=$(calculate "$games / ($(cpu_seconds) - $cpu)") per_second=$(calculate "$games / ($EPOCHREALTIME - $start)")
  [[ $(metric refused_records_total) == 0 ]]
}
