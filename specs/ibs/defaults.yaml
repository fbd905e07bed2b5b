# IBS samples kernel mode too, and now and then an op of microcode that runs under a user instruction's address. So these
# specs select the samples that they are about. Before Linux 6.2, IBS cannot follow a task.
defaults:
  requires: [hardware, ibs]
  since: "6.2"
  snapshot: none
