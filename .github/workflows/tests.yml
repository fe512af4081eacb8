name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Lint, the install check and the whole suite. Many tests need POSIX signals, terminals or bubblewrap.
  suite:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install SWI-Prolog and bubblewrap
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends swi-prolog-nox bubblewrap
          # Ubuntu does not let ordinary programs make the namespaces that bubblewrap needs.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: scripts/lint
      - run: scripts/check-install
      - run: scripts/test -q --full

  # What a student does, on each system: install the package, solve, query and check.
  systems:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.10", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep the line ends of the checkout
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Install SWI-Prolog on Linux
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends swi-prolog-nox
      - name: Install SWI-Prolog on macOS
        if: runner.os == 'macOS'
        run: brew install swi-prolog
      - name: Install SWI-Prolog on Windows
        if: runner.os == 'Windows'
        run: choco install swi-prolog --yes --no-progress
      - run: python -m pip install --editable ".[test]"
      - name: Use the commands
        run: |
          pysolve doctor
          for kind in hashi sudoku skyscrapers towers; do pysolve "$kind" --sample; done
          pysolve query "member(X, ['100%%', '\$PATH'])"
          pysolve check prolog/course/projeto.pl
      - name: Run the tests that need nothing of POSIX
        env:
          PYTHONUTF8: "1"
        run: >-
          python -m pytest -q tests/engine/test_terms.py tests/engine/test_session.py tests/course/test_predicates.py
          tests/formats/test_formats.py tests/formats/test_misreads.py tests/formats/test_published.py
