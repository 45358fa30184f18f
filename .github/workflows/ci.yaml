name: CI
on: [push, pull_request]
permissions:
  contents: read
env:
  FASTMAPPING_OFFLINE: "0"
  # pip prefers PyTorch's CPU build from here to PyPI's, whose CUDA libraries would fill the disk.
  PIP_FIND_LINKS: https://download.pytorch.org/whl/cpu/torch/
  PIP_NO_CACHE_DIR: "1"
jobs:
  test:
    name: ${{ matrix.command }}
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - {command: .ci/run, python: "3.11"}
          - {command: make test-minimum, python: "3.11"}
          - {command: make test-newest, python: "3.13"}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: ${{ matrix.command }}
