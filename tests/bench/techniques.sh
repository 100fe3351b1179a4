#!/usr/bin/env bash
# An SPRT of `modern` against itself without each technique in turn, at equal nodes.
# usage: techniques xiangqi|gomoku [NODES [MAX_GAMES]]
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh
game=${1:?give the game}
nodes=${2:-2500}
games=${3:-600}

# Under a limit of nodes, `deepening` and `time_management` change nothing.
for off in hash=0 $(leitai engines --game "$game" --json | jq -r '.engines[] | select(.name == "modern") |
  .settings[] | select(.type == "switch" and .default == "on" and (.name | IN("deepening", "time_management") | not)) | .name + "=off"'); do
  leitai sprt --game "$game" modern "modern,$off" --nodes "$nodes" --elo0 0 --elo1 25 --max-games "$games" \
    --resign-score 800 --max-plies 200 --seed 1 --json 2>/dev/null >"$scratch/job.json" || (($? == 1 || $? == 3))
  jq -r --arg off "$off" '"\($off): \(.verdict) after \(.games) games, \(.pairings[0] | "\(.elo | round) ±\(.elo_error | round)") Elo"' "$scratch/job.json"
done
