#!/usr/bin/env bash
# Adds commits of graded_engine.c to a repository, which it makes if need be. `sh build.sh` builds `eng`.
#
# usage: graded_repository.sh FOLDER SUBJECT...
# A subject's first word says what the commit does: Weaken, Strengthen, Slow, Break (the build, until the next
# commit), Document (which leaves the program as it is), or anything else, which only renames the engine.
set -euo pipefail
source=$(realpath "$(dirname "${BASH_SOURCE[0]}")/graded_engine.c")
[[ -d $1/.git ]] || git init -q -b main "$1"
cd "$1"
if [[ ! -f grade.h ]]; then
  cp "$source" engine.c
  printf '#define BLUNDERS 0\n#define MICROSECONDS 1000\n#define NAME ""\n' >grade.h
fi
define() { sed -i "s/^#define $1 .*/#define $1 $2/" grade.h; }
for subject in "${@:2}"; do
  echo 'cc -O1 -o eng engine.c' >build.sh
  case $subject in
    Weaken*) define BLUNDERS 40 ;;
    Strengthen*) define BLUNDERS 0 ;;
    Slow*) define MICROSECONDS 3000 ;;
    Break*) echo 'echo no such header; exit 1' >build.sh ;;
    Document*) echo "$subject" >>README ;;
    *) define NAME "\"graded $(git rev-list --count --all)\"" ;;
  esac
  git add .
  git -c user.name=test -c user.email=test@localhost commit -qm "$subject"
done
