name: CI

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
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      # An older cache is safe to restore: xval keys what is in it by content.
      - uses: actions/cache@v5
        with:
          path: ~/.cache/xval
          key: xval-${{ runner.arch }}-${{ hashFiles('validation_snapshot.json', 'xval/system/toolchains/*.py') }}
          restore-keys: xval-${{ runner.arch }}-
      - run: .ci/run --tlc container
      - name: Test the container, on a private engine that only root can start
        run: sudo XVAL_CACHE_DIR="$RUNNER_TEMP/root-cache" .venv/bin/pytest tests/xval/engines/tlc/test_faults.py

  newest-python:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.x"
          check-latest: true
          cache: pip
      - run: .ci/front-end python

  upstream:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
        with:
          path: xval
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          repository: solanaqubits/lean-verification-components
          ref: 516a6784205e5ae66459def7087733e8dfd152b4
          path: upstream
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
          cache: pip
      - uses: actions/cache@v5
        with:
          path: ~/.cache/xval
          key: upstream-${{ runner.arch }}-${{ hashFiles('xval/validation_snapshot.json', 'xval/xval/system/toolchains/*.py') }}
          restore-keys: upstream-${{ runner.arch }}-
      - name: Install upstream's Lean and get Mathlib's build cache
        uses: leanprover/lean-action@v1
        with:
          lake-package-directory: upstream
          auto-config: "false"
          use-mathlib-cache: "true"
          use-github-cache: "false"
      - run: python3 bootstrap.py run --tlc container --upstream "$GITHUB_WORKSPACE/upstream"
        working-directory: xval
