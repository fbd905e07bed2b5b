# Copy to .github/workflows/perfspec.yml and set the variable PERFSPEC_RUNNERS. See docs/pipelines.md.
name: perfspec

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      baseline:
        description: The run to compare with, by id (default is the last green one on the default branch)
        type: string
      accept:
        description: The differences were reviewed, so make this run the baseline in spite of them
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

  suite:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        # A list such as [{"name": "spr-1", "class": "sapphire-rapids"}]. `name` is a label that only one
        # machine has; `class` is a profile in ci/runners.
        include: ${{ fromJSON(vars.PERFSPEC_RUNNERS) }}
    runs-on: [self-hosted, linux, "${{ matrix.name }}"]
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: perfspec
      - run: ci/pipelines/run-suite "$NAME" "$CLASS" --allow-host-changes
        env:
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
    # A runner that failed or never answered is what the review is for.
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
      - if: steps.baseline.outputs.run != ''
        name: An expired baseline must not pass for a first run
        run: test -d baseline
        continue-on-error: ${{ inputs.accept == true }}
      - run: ci/pipelines/review baseline results
        continue-on-error: ${{ inputs.accept == true }}
      - if: always()
        run: cat review/diff.md >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: review
          path: review
