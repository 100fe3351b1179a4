# For an engine's repository, as .github/workflows/gate.yml. The runner has Leitai's package and jq.
name: Strength and speed
on: pull_request
jobs:
  gate:
    runs-on: self-hosted
    timeout-minutes: 1440
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: /usr/share/leitai/examples/ci/gate.sh src/eng 'make -C src' "origin/$GITHUB_BASE_REF"
      - if: always()
        run: cat leitai-reports/summary.md >>"$GITHUB_STEP_SUMMARY"
