#!/usr/bin/python3
"""A repeatable Gomocup engine whose play hangs on STYLE and on the file style.txt beside it."""

import pathlib
import random
import sys

STYLE = "plain"
SIZE = 15


def read_style() -> str:
    """Like many engines, it plays on without a word if its file is missing."""
    file = pathlib.Path(__file__).parent / "style.txt"
    return STYLE + (file.read_text() if file.exists() else "")


def point_of(text: str) -> tuple[int, int]:
    x, y = text.split(",")[:2]
    return int(x), int(y)


def main() -> None:
    style = read_style()
    stones: set[tuple[int, int]] = set()
    for line in sys.stdin:
        command, _, rest = line.strip().partition(" ")
        if command in ("START", "RESTART"):
            stones.clear()
            print("OK", flush=True)
        elif command == "ABOUT":
            print('name="tiny"', flush=True)
        elif command == "END":
            return
        elif command == "TURN" or "," in command:
            stones.add(point_of(rest or command))
        if command in ("BEGIN", "TURN", "DONE"):
            free = [(x, y) for x in range(SIZE) for y in range(SIZE) if (x, y) not in stones]
            move = random.Random(f"{style}{sorted(stones)}").choice(free)
            stones.add(move)
            print(f"{move[0]},{move[1]}", flush=True)


main()
