#!/usr/bin/env bash
# usage: tests/fuzz/run.sh [SECONDS [TARGET...]]
#
# Fuzzes each target for SECONDS (10) under ASan and UBSan. Needs Debian's clang-19 and
# libclang-rt-19-dev besides what the tests need. An input that finds a fault is saved in
# tests/fuzz/inputs/TARGET/, where the tests replay it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

seconds=${1:-10}
shift || true
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: tests/fuzz/run.sh [SECONDS [TARGET...]]" >&2
  exit 2
fi
readonly build=build-fuzz inputs=tests/fuzz/inputs
targets=("$@")
if ((${#targets[@]} == 0)); then
  for folder in "$inputs"/*/; do targets+=("$(basename "$folder")"); done
fi

flags="-gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all"
cmake -S . -B $build -G Ninja --log-level=WARNING -DLEITAI_FUZZER=ON -DCMAKE_BUILD_TYPE=Fuzz \
  -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19 \
  "-DCMAKE_CXX_FLAGS_FUZZ=-O1 -DNDEBUG -D_GLIBCXX_ASSERTIONS $flags"
cmake --build $build --target fuzzer

status=0
for target in "${targets[@]}"; do
  mkdir -p "$build/corpus/$target"
  log=$build/$target.log
  if LEITAI_FUZZ_TARGET=$target $build/tests/fuzzer -max_total_time="$seconds" -timeout=10 \
    -max_len=2048 -artifact_prefix="$inputs/$target/" "$build/corpus/$target" "$inputs/$target" \
    2>"$log"; then
    echo "$target: $(tail -n 1 "$log")"
  else
    tail -n 40 "$log"
    echo "$target: FAILED; see $log"
    status=1
  fi
done
exit $status
