# To gate another project, copy the `gate` job and change its two `run` steps. docs/ci.md explains them.
name: conformance

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - name: Install conformance and the target
        run: make .venv/installed
      # The same as `conformance run cases --baseline reports/baseline.json`.
      # It also writes the step summary, and annotations on the case files' lines.
      - name: Run the cases against the baseline
        run: make run
      - name: Keep the reports and the repro scripts
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: conformance-report
          path: reports/latest

  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
      - name: Lint, types, tests and the gate, as on any other CI
        run: bash .ci/run
