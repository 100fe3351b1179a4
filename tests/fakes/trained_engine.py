#!/usr/bin/python3
"""A repeatable Gomocup engine. net.txt beside it says in how many of 100 positions it blunders."""

import pathlib
import random
import sys

SIZE = 15
Point = tuple[int, int]


def worth(stones: dict[Point, int], point: Point) -> int:
    """Grows with the lines that a stone there would make or block."""
    total = 0
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
        for side, scale in ((1, 3), (2, 2)):
            run = 0
            for sign in (-1, 1):
                n = 1
                while stones.get((point[0] + sign * n * dx, point[1] + sign * n * dy)) == side:
                    n += 1
                run += n - 1
            total += scale << 4 * run
    return total


def choose(stones: dict[Point, int], blunders: int) -> Point:
    chance = random.Random(str(sorted(stones)))
    near = {(x + dx, y + dy) for x, y in stones for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
    free = sorted(p for p in near or {(7, 7)} if p not in stones and 0 <= min(p) <= max(p) < SIZE)
    chance.shuffle(free)
    if chance.randrange(100) < blunders:
        return free[0]
    return max(free, key=lambda p: worth(stones, p))


def main() -> None:
    blunders = int((pathlib.Path(__file__).parent / "net.txt").read_text())
    stones: dict[Point, int] = {}
    for line in sys.stdin:
        command, _, rest = line.strip().partition(" ")
        if command in ("START", "RESTART", "BOARD"):
            stones.clear()
        if command in ("START", "RESTART"):
            print("OK", flush=True)
        elif command == "ABOUT":
            print('name="trained"', flush=True)
        elif command == "END":
            return
        elif command == "TURN" or "," in command:
            x, y, side = map(int, (rest + ",2" if rest else command).split(","))
            stones[x, y] = side
        if command in ("BEGIN", "TURN", "DONE"):
            move = choose(stones, blunders)
            stones[move] = 1
            print(f"{move[0]},{move[1]}", flush=True)


main()
