# perfspec on a fleet of bare-metal runners. perfspec's docs/guides/fleet.md explains this file.
#
# Set the repository variable PERFSPEC_RUNNERS to a list such as [{"name": "spr-1", "class": "sapphire-rapids"}].
# `name` is a label that only one machine has; `class` is a profile in ci/runners. The first runner is the canary.
name: perfspec

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      kernel:
        description: The installed kernel to boot once, as `uname -r` prints it (default is the running kernel)
        type: string
      baseline:
        description: The name of the baseline to compare with
        type: string
        default: production
      save_as:
        description: The baseline that a green run replaces (default is candidate-KERNEL, or the one above with no kernel)
        type: string
      accept:
        description: Save the results whatever they show (use this on the first run, or after reviewing the differences)
        type: boolean

permissions:
  actions: read
  contents: read

# Two runs at once would restart each other's runners, and one would lose the other's baseline.
concurrency: perfspec

jobs:
  build:
    runs-on: ubuntu-latest
    outputs:
      canary: ${{ steps.split.outputs.canary }}
      others: ${{ steps.split.outputs.others }}
    steps:
      - uses: actions/checkout@v4
      - id: split
        name: Choose the canary, if there is a kernel to boot
        env:
          RUNNERS: ${{ vars.PERFSPEC_RUNNERS }}
          CANARIES: ${{ inputs.kernel && 1 || 0 }}
        run: |
          test -n "$RUNNERS" || { echo "error: set the repository variable PERFSPEC_RUNNERS" >&2 && exit 2; }
          jq -r "\"canary=\(.[:$CANARIES])\", \"others=\(.[$CANARIES:])\"" <<<"$RUNNERS" >>"$GITHUB_OUTPUT"
      - run: rustup update stable && ci/pipelines/build-static
      - uses: actions/upload-artifact@v4
        with:
          name: perfspec
          path: perfspec

  canary:
    needs: build
    if: needs.build.outputs.canary != '[]'
    uses: ./.github/workflows/perfspec-runner.yml
    with:
      name: ${{ fromJSON(needs.build.outputs.canary)[0].name }}
      class: ${{ fromJSON(needs.build.outputs.canary)[0].class }}
      kernel: ${{ inputs.kernel }}
      role: canary

  others:
    needs: [build, canary]
    if: >-
      !cancelled() && needs.build.result == 'success' && needs.build.outputs.others != '[]' &&
      (needs.canary.result == 'success' || needs.canary.result == 'skipped')
    strategy:
      fail-fast: false
      # No more runners than this are away from their usual kernel at one time.
      max-parallel: ${{ inputs.kernel && 5 || 256 }}
      matrix:
        include: ${{ fromJSON(needs.build.outputs.others) }}
    uses: ./.github/workflows/perfspec-runner.yml
    with:
      name: ${{ matrix.name }}
      class: ${{ matrix.class }}
      kernel: ${{ inputs.kernel || '' }}

  review:
    needs: [build, canary, others]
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
          path: archives
      - id: fetch
        name: Fetch the baselines from the default branch's last run
        env:
          GH_TOKEN: ${{ github.token }}
        shell: bash
        run: |
          branch=$(gh repo view --json defaultBranchRef --jq .defaultBranchRef.name)
          echo "branch=$branch" >>"$GITHUB_OUTPUT"
          run=$(gh api "repos/$GITHUB_REPOSITORY/actions/artifacts?name=perfspec-baselines&per_page=100" |
            jq -r --arg branch "$branch" '[.artifacts[] | select(.expired | not)
              | select(.workflow_run | .head_branch == $branch and .head_repository_id == .repository_id)]
              | max_by(.created_at).workflow_run.id // empty')
          mkdir -p baselines
          if [[ -n $run ]]; then
            gh run download "$run" --name perfspec-baselines
            tar -xzf baselines.tar.gz
          fi
      - if: ${{ !cancelled() }}
        name: Review
        env:
          RUNNERS: ${{ vars.PERFSPEC_RUNNERS }}
          KERNEL: ${{ inputs.kernel }}
          BASELINE: ${{ inputs.baseline }}
          SAVE_AS: ${{ inputs.save_as }}
          ACCEPT: ${{ inputs.accept && 'yes' || 'no' }}
        run: |
          shopt -s nullglob
          for archive in archives/*.tar.gz; do tar -xzf "$archive"; done
          mapfile -t names < <(jq -r '.[].name' <<<"$RUNNERS")
          ci/pipelines/review-fleet "${names[@]}"
      - if: always()
        run: find review -maxdepth 2 -name diff.md | sort | xargs cat >>"$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: review
          path: |
            review
            !review/baseline
      # After a failed fetch, the folder would replace the real baselines with none.
      - id: pack
        if: ${{ !cancelled() && steps.fetch.outcome == 'success' && steps.fetch.outputs.branch == github.ref_name }}
        run: tar -czf baselines.tar.gz baselines
      - if: ${{ !cancelled() && steps.pack.outcome == 'success' }}
        uses: actions/upload-artifact@v4
        with:
          name: perfspec-baselines
          path: baselines.tar.gz
          retention-days: 90
          overwrite: true
