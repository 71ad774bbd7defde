# Copy this to .github/workflows/glassay.yml, and pipeline.sh to ci/. docs/ci.md explains both.
name: glassay

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  GLASSAY_SOURCE: .  # a checkout of glassay, such as a submodule
  GLASSAY_CACHE: .glassay-cache

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        driver: [default]  # the driver that a plain `glassay check` uses
        shard: [1, 2]
    env:
      DRIVER: ${{ matrix.driver }}
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: recursive
          lfs: true
      - uses: actions/cache@v6
        with:
          path: .glassay-cache
          key: glassay-${{ matrix.driver }}-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: glassay-${{ matrix.driver }}-${{ matrix.shard }}-
      - run: ci/pipeline.sh setup
      - run: ci/pipeline.sh shard "$DRIVER" "$SHARD/2"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.driver }}-${{ matrix.shard }}
          path: glassay-results
          overwrite: true
          retention-days: 3

  # The job to require. It runs after a broken shard too, since a skipped job counts as passed.
  goldens:
    needs: shard
    if: ${{ always() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: recursive
          lfs: true
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
          path: glassay-results
      - run: ci/pipeline.sh setup
      - run: ci/pipeline.sh merge default
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: glassay-results
          path: |
            glassay-results
            !glassay-results/shards
          overwrite: true

  against:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        gate: [pictures, speed]
    env:
      GATE: ${{ matrix.gate }}
      BASE: ${{ github.event.pull_request.base.sha }}
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: recursive
          lfs: true
      - uses: actions/cache@v6
        with:
          path: .glassay-cache
          key: glassay-${{ matrix.gate }}-${{ github.sha }}
          restore-keys: glassay-${{ matrix.gate }}-
      - run: ci/pipeline.sh setup
      - run: ci/pipeline.sh "$GATE" "$BASE"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: glassay-${{ matrix.gate }}
          path: glassay-results
          overwrite: true
