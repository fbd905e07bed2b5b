# perfspec on a fleet of bare-metal runners, which are listed in ci/pipelines/gitlab-ci.yml.
variables:
  KERNEL:
    description: The installed kernel to boot once, as `uname -r` prints it. Leave empty to keep the running kernel
    value: ""
  BASELINE:
    description: The name of the baseline to compare with
    value: production
  SAVE_AS:
    description: The baseline that a green run replaces. The default is candidate-KERNEL, or BASELINE with no kernel
    value: ""
  ACCEPT:
    description: Save the results whatever they show (use this on the first run, or after reviewing the differences)
    value: "no"
    options: ["no", "yes"]

perfspec:
  # Two runs at once would restart each other's runners, and one would lose the other's baseline.
  resource_group: perfspec
  trigger:
    include: ci/pipelines/gitlab-ci.yml
    strategy: depend
    forward: { pipeline_variables: true }
