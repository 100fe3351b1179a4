#!/usr/bin/env bash
# Fails unless the checked-out commit of an engine is shown to be neither slower nor weaker than a base.
# Run it at the top of the engine's repository. Its reports go into leitai-reports/.
#
# usage: gate.sh PROGRAM BUILD_COMMAND BASE_REF
# SPEED_FLAGS and SPRT_FLAGS replace the flags below. With LEITAI_COORDINATOR set, a fleet plays.
set -euo pipefail
engine="${1:?give the program},git=.,build=${2:?give the command that builds it}"
new=$engine,ref=HEAD,name=new
base=$engine,ref=${3:?give the base},name=base
read -ra speed_flags <<<"${SPEED_FLAGS:---depths 10 --max-slowdown 3%}"
read -ra sprt_flags <<<"${SPRT_FLAGS:---tc 10+0.1 --bounds non-regression}"
mkdir -p leitai-reports

# gate KIND ARG...: 1 is a failed test and 3 an inconclusive one, and both have a report.
gate() {
  local status=0 id
  leitai "$@" --json >"leitai-reports/$1.json" || status=$?
  [[ -s leitai-reports/$1.json ]] || return $status
  id=$(jq .id "leitai-reports/$1.json")
  leitai job report "$id" --format markdown | tee -a leitai-reports/summary.md
  leitai job report "$id" --format junit >"leitai-reports/$1.xml"
  leitai job report "$id" --format html >"leitai-reports/$1.html"
  return $status
}

# The quick one goes first.
gate speed "$base" "$new" "${speed_flags[@]}"
gate sprt "$new" "$base" "${sprt_flags[@]}"
