#!/usr/bin/python3
"""A Xiangqi engine that takes its moves from leitai-xiangqi, and says what a test tells it to.

Usage: scripted_engine.py PROTOCOL [QUIRK[=VALUE]]...
"""
import subprocess
import sys

protocol = sys.argv[1]
quirks: dict[str, str] = dict((word + "=").split("=")[:2] for word in sys.argv[2:])
inner = subprocess.Popen([quirks["inner"]], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                         text=True, bufsize=1)


def say(text: str) -> None:
    print(text.replace("|", "\n"), flush=True)


def best_move(position: str) -> str:
    assert inner.stdin and inner.stdout
    inner.stdin.write(f"{position}\ngo depth 1\n")
    return next(line.split()[1] for line in inner.stdout if line.startswith("bestmove"))


def speak_uci() -> None:
    position = ""
    for line in map(str.strip, sys.stdin):
        word, _, rest = line.partition(" ")
        if "heard" in quirks:
            with open(quirks["heard"], "a") as heard:
                print(line, file=heard)
        if word == protocol:
            say(f"{quirks.get('options', '')}|{protocol}ok")
        elif word == "isready" and "league" not in quirks:
            say("readyok")
        elif word == "position":
            position = line
        elif word == "go" and ("league" not in quirks or rest.startswith("time")):
            # With `first_limit`, a search lasts as long as its first limit alone would make it.
            if "first_limit" in quirks and rest.startswith(("depth 20", "depth 40")):
                continue
            say(f"{quirks.get('info', '')}|bestmove {best_move(position)}")
        elif word == "quit":
            return


def speak_xboard() -> None:
    moves: list[str] = []
    games = 0
    nodes = "1"
    late = 0
    # With `late=FILE` it runs past a node limit. Each start adds a byte to the file, and the
    # amount changes once there are more than six.
    if "late" in quirks:
        with open(quirks["late"], "a") as starts:
            starts.write(".")
            late = 9000 if starts.tell() <= 6 else 19000
    for line in map(str.strip, sys.stdin):
        word, _, rest = line.partition(" ")
        if word == "protover":
            say('feature variants="xiangqi" usermove=1 ping=1 nps=1 '
                f"reuse={int(late > 0)} done=1")
        elif word == "ping":
            say(f"pong {rest}")
        elif word == "new":
            games += 1
            moves.clear()
        elif word == "nps":
            nodes = str(int(rest) + late)
        elif word == "usermove":
            moves.append(rest)
        elif word == "go":
            moves.append(best_move("position startpos moves " + " ".join(moves)))
            say(f"1 25 0 {nodes} {moves[-1]}|2 900 0 {nodes} {moves[-1]}!|move {moves[-1]}")
        if word == "quit" or (games > 1 and not late):
            return


speak_xboard() if protocol == "xboard" else speak_uci()
