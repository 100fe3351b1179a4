# shellcheck shell=bash
# What the benchmarks share. They run from the project's root, after a build.
set -euo pipefail

scratch=$(mktemp -d build/bench-XXXXXX)
scratch=$(realpath "$scratch")
trap 'rm -rf "$scratch"' EXIT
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
