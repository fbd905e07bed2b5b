# perfspec as a LAVA test definition. perfspec's docs/guides/labs.md explains this file.
metadata:
  format: Lava-Test Test Definition 1.0
  name: perfspec
  description: Check the kernel's perf_event interface with perfspec, with one result for each case.
  scope: [functional]

params:
  # Where a static perfspec for the device is served. Without it, perfspec must be in the image.
  PERFSPEC_URL: ""
  PERFSPEC_SHA256: ""
  # More arguments of `perfspec run`.
  PERFSPEC_OPTIONS: ""

run:
  steps:
    - export PERFSPEC_URL PERFSPEC_SHA256 PERFSPEC_OPTIONS
    - ci/lava/run
