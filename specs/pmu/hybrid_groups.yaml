about: A group cannot hold events of two core types.
requires: ["pmu:cpu_core", "pmu:cpu_atom"]

events:
  big: { event: cpu_core/instructions/u, start: disabled }
  same_type: { event: cpu_core/cpu-cycles/u, group: big }
  small: { event: cpu_atom/instructions/u, group: big, fails: EINVAL }

snapshot: none
