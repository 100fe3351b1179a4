# shellcheck shell=bash
# What the benchmarks share. They run from the project's root, after a build.
set -euo pipefail

scratch=$(mktemp -d build/bench-XXXXXX)
scratch=$(realpath "$scratch")
# shellcheck disable=SC2046 # Each id is a word.
trap 'kill $(jobs -p) 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT
export LEITAI_DATA=$scratch/data
export PATH=$PWD/build:$PATH

# seconds COMMAND...: how long it takes. Its output is shown only if it fails.
seconds() {
  local start=$EPOCHREALTIME
  "$@" >"$scratch/output" 2>&1 || { cat "$scratch/output" >&2 && return 1; }
  calculate "$EPOCHREALTIME - $start"
}

calculate() { awk "BEGIN { printf \"%.3f\n\", $1 }"; }

median() {
  printf '%s\n' "$@" | sort -g |
    awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'
}

# await COMMAND...: waits until it succeeds.
await() {
  local deadline=$((SECONDS + ${patience:-300}))
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || { echo "Gave up waiting for: $*" >&2 && return 1; }
    sleep "${pause:-0.02}"
  done
}
