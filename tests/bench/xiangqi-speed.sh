#!/usr/bin/env bash
# Xiangqi perft against Pikafish's, and `classic` and `modern` against a textbook search.
# usage: xiangqi-speed [PIKAFISH [ROUNDS]]
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh
pikafish=${1:-}
rounds=${2:-3}
positions=tests/bench/positions.fen

g++ -O2 -std=c++20 tests/bench/textbook_xiangqi.cc -o "$scratch/textbook"

# search ENGINE DEPTH: the seconds for all the positions.
search() {
  while read -r fen; do
    leitai analyze "$1" --game xiangqi --fen "$fen" --depth "$2" --json
  done <"$positions" | jq -s 'map(.seconds) | add'
}

# What Pikafish takes to start is not counted against it.
pikafish_perft() {
  local idle busy
  idle=$(seconds "$pikafish" go perft 1)
  busy=$(seconds "$pikafish" go perft 5)
  grep -q 133312995 "$scratch/output" || { echo "$pikafish did not count the leaves." >&2 && return 1; }
  calculate "$busy - $idle"
}

textbook=() classic=() modern=() perft=() peer=()
for ((round = 0; round < rounds; round++)); do
  textbook+=("$("$scratch/textbook" time 6 <"$positions" | cut -d ' ' -f 3)")
  classic+=("$(search classic 6)")
  modern+=("$(search modern 12)")
  perft+=("$(leitai perft --game xiangqi --depth 5 --json | jq .seconds)")
  [[ -z $pikafish ]] || peer+=("$(pikafish_perft)")
done

# report WHAT OURS THEIRS
report() { printf '%s: %.3f s against %.3f s, %.1f times as fast\n' "$1" "$2" "$3" "$(calculate "$3 / $2")"; }

echo "Medians of $rounds rounds"
report "classic to depth 6, against the textbook to 6" "$(median "${classic[@]}")" "$(median "${textbook[@]}")"
report "modern to depth 12, against the textbook to 6" "$(median "${modern[@]}")" "$(median "${textbook[@]}")"
if [[ -n $pikafish ]]; then
  report "perft 5, against Pikafish" "$(median "${perft[@]}")" "$(median "${peer[@]}")"
else
  echo "perft 5: $(median "${perft[@]}") s; name a Pikafish program to compare"
fi
