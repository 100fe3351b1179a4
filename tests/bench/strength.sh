#!/usr/bin/env bash
# A match of a built-in engine against an opponent, on openings that a judge, usually that opponent, finds level.
# usage: strength xiangqi|gomoku OPPONENT [GAMES [JUDGE]]
# ENGINE is ours (neural), LIMIT that of the match (--tc 2+0.02), and RULES has flags such as --rule.
# BOOK is a file in which to keep the openings for another run, WINDOW the largest level score on the
# judge's scale, and MATCH_FLAGS go to the match. The judge's own depth= overrides the one below.
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh
game=${1:?give the game}
opponent=${2:?give the opponent, as an engine spec}
games=${3:-400}
judge=${4:-$opponent}
book=${BOOK:-$scratch/book.txt}
wanted=$(((games + 1) / 2))
engine=${ENGINE:-neural}
read -ra playing <<<"${LIMIT:---tc 2+0.02}"
read -ra rules <<<"--game $game ${RULES:-}"
read -ra extra <<<"${MATCH_FLAGS:-}"

if [[ $game == xiangqi ]]; then
  plies=8 window=${WINDOW:-40} judging=(--depth 9)
  ours=build/leitai-xiangqi
else
  plies=5 window=${WINDOW:-80} judging=(--depth 11)
  ours=build/pbrain-leitai
fi

# level_openings SEED: of 100 made openings, those that the judge scores within the window. A game
# that ends one move after its opening records that score.
level_openings() {
  leitai match "${rules[@]}" "$judge,name=judge" random "${judging[@]}" --seed "$1" --games 200 \
    --opening-plies "$plies" --max-plies $((plies + 1)) --concurrency 1 >/dev/null 2>&1
  leitai job export --format jsonl | jq -r --argjson plies "$plies" --argjson window "$window" '
    select([.first, .second][$plies % 2] == "judge" and (.scores[-1] | . != null and fabs <= $window))
    | .moves[:$plies] | join(" ")'
}

distinct() { leitai openings check "${rules[@]}" --json "$book" 2>/dev/null | jq .count; }

touch "$book"
for ((seed = 1; $(distinct || echo 0) + 0 < wanted; seed++)); do
  ((seed <= wanted)) || { echo "$judge finds too few openings level." >&2 && exit 1; }
  level_openings "$seed" >>"$book"
done
echo "$(distinct) distinct openings, which $judge scores within $window of 0"

# As a program, so that both sides pay for a pipe and a protocol.
leitai match "${rules[@]}" "$ours,name=$engine,arg=$engine" "$opponent" "${playing[@]}" --games "$games" \
  --openings "$book" --seed 1 --concurrency 1 "${extra[@]}"
