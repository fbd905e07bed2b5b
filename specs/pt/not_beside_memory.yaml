about: Precise events that write to the trace cannot share a group with one that writes to memory.
requires: [pebs_via_pt]

events:
  trace: { event: intel_pt/branch=0/u, start: disabled }
  traced: { event: "cycles:upp", period: 200_003, group: trace, aux_output: true }
  in_memory: { event: "instructions:upp", period: 200_003, group: trace, fails: EINVAL }

snapshot: none
