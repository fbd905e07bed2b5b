# perfspec on a fleet of bare-metal runners. perfspec's docs/guides/ci.md explains this file.
#
# Set the repository variable PERFSPEC_RUNNERS to a list such as [{"name": "spr-1", "class": "sapphire-rapids"}].
# `name` is a label that only one machine has; `class` is a profile in ci/runners.
name: perfspec

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      kernel:
        description: The installed kernel to boot first, as `uname -r` prints it (default is the running kernel)
        type: string
      baseline:
        description: The run to compare with, by id (default is the last green one on the default branch)
        type: string
      accept:
        description: Make this run the baseline (use this on the first run, or after reviewing the differences)
        type: boolean

permissions:
  actions: read
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && ci/pipelines/build-static
      - uses: actions/upload-artifact@v4
        with:
          name: perfspec
          path: perfspec

  boot:
    if: inputs.kernel
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(vars.PERFSPEC_RUNNERS) }}
    runs-on: [self-hosted, linux, "${{ matrix.name }}"]
    steps:
      - uses: actions/checkout@v4
      - run: ci/pipelines/boot-kernel "$KERNEL"
        env:
          KERNEL: ${{ inputs.kernel }}

  # This job gives the runners time to shut down. Each suite job then waits in the queue until its runner is back.
  restart:
    if: ${{ !cancelled() && needs.boot.result != 'skipped' }}
    needs: boot
    runs-on: ubuntu-latest
    steps:
      - run: sleep 180

  suite:
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    needs: [build, restart]
    strategy:
      fail-fast: false
      matrix:
        include: ${{ fromJSON(vars.PERFSPEC_RUNNERS) }}
    runs-on: [self-hosted, linux, "${{ matrix.name }}"]
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: perfspec
      - run: ci/pipelines/run-suite "$NAME" "$CLASS" --allow-host-changes --expect-kernel "$KERNEL"
        env:
          KERNEL: ${{ inputs.kernel }}
          NAME: ${{ matrix.name }}
          CLASS: ${{ matrix.class }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: results-${{ matrix.name }}
          path: results
          retention-days: 90
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: junit-${{ matrix.name }}
          path: junit.xml

  review:
    needs: [build, suite]
    # The review also runs when a runner failed or never answered, because it must report that.
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: perfspec
      - uses: actions/download-artifact@v4
        with:
          pattern: results-*
          merge-multiple: true
          path: results
      - id: baseline
        name: Find the baseline
        env:
          GH_TOKEN: ${{ github.token }}
          CHOSEN: ${{ inputs.baseline }}
        run: |
          branch=$(gh repo view --json defaultBranchRef --jq .defaultBranchRef.name)
          last=$(gh run list --workflow "$GITHUB_WORKFLOW" --branch "$branch" --status success --limit 1 \
            --json databaseId --jq '.[].databaseId')
          echo "run=${CHOSEN:-$last}" >>"$GITHUB_OUTPUT"
      - if: steps.baseline.outputs.run != ''
        uses: actions/download-artifact@v4
        with:
          run-id: ${{ steps.baseline.outputs.run }}
          github-token: ${{ github.token }}
          pattern: results-*
          merge-multiple: true
          path: baseline
        # The next step reports a baseline that has expired.
        continue-on-error: true
      - run: ci/pipelines/review baseline results
        env:
          ACCEPT: ${{ inputs.accept && 'yes' || 'no' }}
      - if: always()
        run: cat review/diff.md >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: review
          path: review
