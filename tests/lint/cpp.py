#!/usr/bin/env python3
"""Checks the C++ with Clang, from the build's compile_commands.json.

usage: cpp.py BUILD JOBS [TARGET...]

clang-tidy gets each target's files together, as the build compiles them. That would hide a missing
include, so each file is then compiled alone too.
"""

import functools
import json
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(sys.argv[1]).resolve()
SCRATCH = BUILD / "lint"
PLUGIN = SCRATCH / "own_code.so"
GENERATED_TARGETS = {"proto", "proto_services", "dashboard_page"}

# The costliest first. A file is given one of these precompiled only if it includes it anyway.
PRECOMPILED = [
    "tests/e2e/harness.h",
    "tests/coordinator/fixtures.h",
    "tests/support/support.h",
    "cli/client/control_connection.h",
    "job/kinds/kind.h",
    "leitai/v1/fleet.grpc.pb.h",
    "job/report/json.h",
    "leitai/v1/control.pb.h",
    "job/spec/setup.h",
    "leitai/v1/job.pb.h",
    "engine/game/game.h",
    "base/status.h",
]


@functools.cache
def includes_of(file):
    return re.findall(r'^#include "(.*)"', file.read_text(), re.MULTILINE)


def reached_from(file, folders):
    """The names of the project's headers that a file includes, directly or not."""
    names, waiting = set(), [file]
    while waiting:
        for name in set(includes_of(waiting.pop())) - names:
            names.add(name)
            waiting += [folder / name for folder in folders if (folder / name).is_file()][:1]
    return names


def flags_of(unit):
    words = shlex.split(unit["command"])[1:]
    return [word for word in words[: words.index("-o")] if not word.startswith("-O")]


def tidy_command(unit):
    file = Path(unit["file"])
    if file.is_relative_to(BUILD):
        # The analyzer looks into included source files only if their includer's path has this word.
        file = SCRATCH / "UnifiedSource" / file.relative_to(BUILD)
    is_test = Path(unit["directory"]).is_relative_to(BUILD / "tests") or "/tests/" in unit["file"]
    checks = ["--checks=-clang-analyzer-*"] if is_test else []
    config = f"--config-file={SOURCE}/.clang-tidy"
    return ["clang-tidy-19", "--quiet", f"--load={PLUGIN}", config, *checks, file,
            "--", *flags_of(unit)]


def build_plugin():
    source = SOURCE / "tests/lint/own_code.cc"
    if PLUGIN.exists() and PLUGIN.stat().st_mtime > source.stat().st_mtime:
        return
    headers = subprocess.check_output(["llvm-config-19", "--includedir"], text=True).strip()
    subprocess.run(["clang++-19", "-std=c++20", "-Wall", "-Werror", "-shared", "-fPIC",
                    "-isystem", headers, source, "-o", PLUGIN], check=True)


def compiler_for_any_file(units):
    """With the include folders and macros of all targets; the build itself checks the layers."""
    flags = dict.fromkeys(
        flag
        for unit in units
        for flag in re.sub("-isystem\0", "-isystem", "\0".join(flags_of(unit))).split("\0")
        if flag.startswith(("-I", "-isystem", "-D", "-std")) and "/layers/" not in flag
    )
    return ["clang++-19", f"-I{SOURCE}", *flags, "-Werror", "-Wthread-safety",
            "-Wno-deprecated-declarations", "-Wno-pragma-once-outside-header"]


def run_all(commands):
    def run(command):
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        if done.returncode != 0:
            print(done.stdout, end="", flush=True)
        return done.returncode == 0

    with ThreadPoolExecutor(int(sys.argv[2])) as pool:
        return all(list(pool.map(run, commands)))


def compile_alone(compiler, files):
    folders = [SOURCE, *(Path(re.sub("^-(I|isystem)", "", flag)) for flag in compiler
                         if flag.startswith((f"-I{BUILD}", f"-isystem{BUILD}")))]
    preparations, checks = {}, []
    for file in files:
        reached = reached_from(file, folders)
        checks.append([*compiler, "-fsyntax-only", "-xc++", file])
        if header := next((name for name in PRECOMPILED if name in reached), None):
            stub = SCRATCH / header.replace("/", "_")
            stub.write_text(f'#include "{header}"\n')
            preparations[header] = [*compiler, "-fpch-instantiate-templates", "-xc++-header", stub,
                                    "-o", f"{stub}.pch"]
            checks[-1] += ["-include-pch", f"{stub}.pch"]
    return run_all(preparations.values()) and run_all(checks)


def target_of(unit):
    return re.search(r"CMakeFiles/([^/]*)\.dir/", unit["command"])[1]


def main():
    SCRATCH.mkdir(exist_ok=True)
    if not (SCRATCH / "UnifiedSource").is_symlink():
        (SCRATCH / "UnifiedSource").symlink_to("..")
    build_plugin()
    units = json.loads((BUILD / "compile_commands.json").read_text())
    wanted = set(sys.argv[3:]) or set(map(target_of, units))
    chosen = [unit for unit in units if target_of(unit) in wanted - GENERATED_TARGETS
              and unit["file"].endswith((".cc", ".cxx")) and not unit["file"].endswith(".pb.cc")]
    chosen.sort(key=lambda unit: -Path(unit["file"]).stat().st_size)

    files = set()
    for file in (Path(unit["file"]) for unit in chosen):
        files.update(map(Path, includes_of(file)) if file.is_relative_to(BUILD) else [file])
    files = {file for file in files if not file.is_relative_to(BUILD)}
    # A source file begins with its own header, and so shows that the header compiles alone.
    headers = {header for file in files for header in file.parent.glob("*.h")}
    files.update(header for header in headers if header.with_suffix(".cc") not in files)
    results = [compile_alone(compiler_for_any_file(units), sorted(files)),
               run_all(map(tidy_command, chosen))]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
