# What perfspec.yml does on one runner: it boots the candidate, runs the suite, collects the results and boots back.
# This fails if the runner did not boot the candidate or did not come back, or if the canary's suite did not end.
# Failed cases are left to the review.
name: perfspec on one runner

on:
  workflow_call:
    inputs:
      name: { type: string, required: true }
      class: { type: string, required: true }
      kernel: { type: string, required: true }
      role: { type: string, default: other }

env:
  NAME: ${{ inputs.name }}
  CLASS: ${{ inputs.class }}
  KERNEL: ${{ inputs.kernel }}
  ROLE: ${{ inputs.role }}
  RUN: ${{ github.run_id }}-${{ github.run_attempt }}

jobs:
  boot:
    if: inputs.kernel
    runs-on: [self-hosted, linux, "${{ inputs.name }}"]
    steps:
      - uses: actions/checkout@v4
      - run: ci/pipelines/boot-kernel "$KERNEL"

  # This job gives the runner time to shut down. The next job then waits in the queue until the runner is back.
  restart:
    needs: boot
    runs-on: ubuntu-latest
    steps:
      - run: sleep 180

  suite:
    needs: [boot, restart]
    if: ${{ !cancelled() && needs.boot.result != 'failure' }}
    runs-on: [self-hosted, linux, "${{ inputs.name }}"]
    timeout-minutes: 30
    # A crash ends this job too, and the runner must still be brought back.
    continue-on-error: true
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: perfspec
      - run: ci/pipelines/runner-job suite "$RUN" "$NAME" "$CLASS" --allow-host-changes

  # This is a job of its own, so that it also runs after a crash, or after the run was cancelled.
  collect:
    needs: suite
    if: always()
    runs-on: [self-hosted, linux, "${{ inputs.name }}"]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: perfspec
      - run: |
          ci/pipelines/runner-job collect "$RUN" "$NAME"
          mkdir -p measures
          tar -czf "$NAME.tar.gz" results measures
      - uses: actions/upload-artifact@v4
        with:
          name: results-${{ inputs.name }}
          path: ${{ inputs.name }}.tar.gz
          retention-days: 90
          overwrite: true
      - uses: actions/upload-artifact@v4
        with:
          name: junit-${{ inputs.name }}
          path: junit.xml
          overwrite: true
      - if: always() && inputs.kernel
        run: ci/pipelines/boot-kernel --back "$KERNEL"

  restart-again:
    needs: collect
    if: ${{ !cancelled() && inputs.kernel && needs.collect.result == 'success' }}
    runs-on: ubuntu-latest
    steps:
      - run: sleep 180

  returned:
    needs: restart-again
    if: ${{ !cancelled() && needs.restart-again.result == 'success' }}
    runs-on: [self-hosted, linux, "${{ inputs.name }}"]
    steps:
      - uses: actions/checkout@v4
      - run: ci/pipelines/runner-job returned "$RUN" "$NAME" "$ROLE"
