#!/usr/bin/env bash
# Makes the suite of forced wins that engine/GAME/forced_wins.h holds.
# usage: forced-wins xiangqi|gomoku
# builds: forced_wins
set -euo pipefail
build/tests/forced_wins "${1:?name the game}"
