#!/usr/bin/env bash
# Kills, freezes and cuts off a coordinator and its workers, and compares the games with a calm run.
# usage: chaos [FAULTS]
# builds: e2e_test
# shellcheck source=tests/bench/common.sh
source tests/bench/common.sh

LEITAI_CHAOS_FAULTS=${1:-200} build/tests/e2e_test --gtest_filter='Chaos.*'
