name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    name: ${{ matrix.os }}, ${{ matrix.build }} build
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        build: [bun, deno]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: lts/*
      - name: Install the tools on macOS
        if: runner.os == 'macOS'
        run: brew install tmux fish wget shellcheck actionlint
      - name: Run every test and check
        if: matrix.build == 'bun'
        run: .ci/run
      - name: Run the scenarios in older versions of the hosts
        if: matrix.build == 'bun' && runner.os == 'Linux'
        run: npx -y deno task test older-hosts
      - name: Run the tests of Windows paths
        if: matrix.build == 'bun' && runner.os == 'Windows'
        run: npx -y deno test -A --no-check tests/platforms/windows_test.ts
      - name: Run the black-box tests against the deno compile build
        if: matrix.build == 'deno'
        env:
          HANDBACK_TEST_TARGET: dist/handback-deno${{ runner.os == 'Windows' && '.exe' || '' }}
        run: |
          .ci/run tools
          npx -y deno task compile
          npx -y deno task test blackbox
