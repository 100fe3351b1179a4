#!/usr/bin/env bash
# Stands in for `leitai` while the manual's commands are tried. It runs the real one, $REAL_LEITAI,
# with flags that cut a job short, and puts what would never end into the background.
set -euo pipefail
kind=${1:-}
[[ $kind != run && "$kind ${2:-}" != "job rerun" ]] || kind=$("$REAL_LEITAI" "$@" --print-job | sed -n 's/^kind = "\(.*\)"/\1/p')
short=()
case $kind in
  # Some seeds give games with no poor move to review.
  tournament | match) short=(--games 2 --max-plies 10 --depth 2 --seed 1) ;;
  tune) short=(--games 4 --max-plies 10 --depth 2) ;;
  sprt) short=(--max-games 2 --max-plies 10 --depth 2) ;;
  best) short=(--max-games 4 --max-plies 10 --depth 2) ;;
  suite) short=(--depth 2) ;;
  review) short=(--games 2 --depth 2) ;;
  # Some seeds give too few decided games to fit.
  selfplay) short=(--games 40 --depth 1 --seed 1) ;;
  evolve) short=(--generations 1 --positions 3000 --depth 1 --max-games 2 --seed 1) ;;
  speed) short=(--depths 1 --max-time 300ms) ;;
  history | bisect) short=(--depth 1 --max-plies 10 --max-time 100ms "$([[ $kind == bisect ]] && echo --max-games || echo --games)" 2) ;;
  openings) [[ $2 != generate ]] || short=(--count 2 --depth 2) ;;
  coordinator | worker)
    "$REAL_LEITAI" "$@" >"$kind.log" 2>&1 &
    until grep -qE '^listening|connected to' "$kind.log"; do
      if ((SECONDS > 60)) || ! kill -0 $!; then cat "$kind.log" && exit 4; fi
      sleep 0.02
    done
    exit
    ;;
esac
status=0
"$REAL_LEITAI" "$@" "${short[@]}" || status=$?
# So short a test has no verdict to go by.
[[ $kind =~ sprt|best|speed|history|bisect && $status =~ 1|3 ]] || exit $status
