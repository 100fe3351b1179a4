#!/usr/bin/env bash
# Kills, freezes, cuts off, full disks and unfit workers: the games must be those of a calm run.
# usage: chaos [FAULTS]
# builds: e2e_test
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh

LEITAI_CHAOS_FAULTS=${1:-1000} build/tests/e2e_test --gtest_filter='Chaos.*'
