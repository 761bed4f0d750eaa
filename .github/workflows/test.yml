name: test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest]
        python: ["3.11", "3.x"]
        # The protections that docs/containment.md claims for each system.
        include:
          - protections: all
          - os: windows-latest
            protections: write_file,change_document,start_program,signal_process,reserve_memory
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install ".[test]"
      - run: midashi doctor --require ${{ matrix.protections }}
      - run: pytest

  check:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install . -r .ci/requirements.txt
      - run: ruff check && ruff format --check
      - run: for platform in linux darwin win32; do mypy --platform "$platform"; done
