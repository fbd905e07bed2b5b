# The two events of PEBS via PT. A spec names the leader `trace`.
shared:
  leader: { event: intel_pt/branch=0/u, aux: { pages: 256 } }
  precise: { event: "cycles:upp", group: trace, aux_output: true }
