# The README's two commands, on each system.
name: README
on: [push, pull_request]
permissions:
  contents: read
jobs:
  demo-and-test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-latest, make: make }
          - { system: macos-latest, make: make }
          - { system: windows-latest, make: .\make }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    env:
      PYTHON: python
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: ${{ matrix.make }} demo
      - run: ${{ matrix.make }} test
