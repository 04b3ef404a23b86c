name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    container: debian:12 # The linters' findings depend on their versions.
    strategy:
      fail-fast: false
      matrix:
        command:
          - .ci/run
          - .ci/more clang tsan coverage
          - .ci/more i686 mingw
          - .ci/more aarch64
    steps:
      - run: apt-get update -qq && apt-get install -qy git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: ${{ matrix.command }}
