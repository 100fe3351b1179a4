#!/usr/bin/env bash
# Migrates a data folder of format 1 with a million games, and again with a kill part way through.
# usage: migration [KILLS]
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh

# A password makes the migration write the whole database anew, which is the most that it can do.
old=$scratch/old.db
install -m 600 tests/data/formats/1/leitai.db "$old"
sqlite3 "$old" "
  WITH RECURSIVE units(unit) AS (SELECT 4 UNION ALL SELECT unit + 1 FROM units WHERE unit < 499999)
  INSERT INTO attempts SELECT job, units.unit, attempt, status, random(), worker, stored, result
    FROM units JOIN attempts ON job = 1 AND attempts.unit = units.unit % 4 AND status = 1;
  UPDATE jobs SET error = 'https://user:secret@host/repository' WHERE id = 7"
games_in() { sqlite3 "$1" "SELECT job, unit, attempt, status, fingerprint, worker, hex(result) FROM attempts ORDER BY 1, 2, 3" | sha256sum; }
games=$(games_in "$old")

start_afresh() { rm -rf "$LEITAI_DATA" && install -D -m 600 "$old" "$LEITAI_DATA/leitai.db"; }

check() {
  [[ $(sqlite3 "$LEITAI_DATA/leitai.db" 'PRAGMA user_version; PRAGMA quick_check' | xargs) == "2 ok" ]]
  [[ $(games_in "$LEITAI_DATA/leitai.db") == "$games" ]]
  if grep -qa user:secret "$LEITAI_DATA"/leitai.db*; then echo "The password is still there." >&2 && exit 1; fi
}

start_afresh
/usr/bin/time -o "$scratch/time" -f '%e %M' leitai job list >/dev/null
check
read -r whole kibibytes <"$scratch/time"
echo "$(du -m "$old" | cut -f 1) MiB: $whole s, in $((kibibytes / 1024)) MiB of memory"

kills=${1:-5}
for ((part = 1; part <= kills; part++)); do
  start_afresh
  timeout --foreground -s KILL "$(calculate "$whole * $part / ($kills + 1)")" leitai job list >/dev/null || true
  leitai job list >/dev/null
  check
done
echo "after each of $kills kills, the next command finished it, with the same games"
