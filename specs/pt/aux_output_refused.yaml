about: aux_output needs a precise event and an Intel PT leader.
requires: [pebs_via_pt]

events:
  trace: { event: intel_pt/branch=0/u, start: disabled }
  software: { event: "dummy:u" }
  no_leader: { event: "cycles:upp", period: 200_003, aux_output: true, fails: EINVAL }
  wrong_leader: { event: "cycles:upp", period: 200_003, aux_output: true, group: software, fails: EINVAL }
  imprecise: { event: "cycles:u", period: 200_003, aux_output: true, group: trace, fails: EINVAL }
