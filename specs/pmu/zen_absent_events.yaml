about: On AMD, the generic events that Zen CPUs have no counter for are refused.
requires: [hardware, zen]

events:
  bus_cycles: { type: 0, config: 6, exclude_kernel: true, fails: ENOENT }
  # The L3 cache has a PMU of its own, so the core's cannot count its loads.
  last_level_loads: { type: 3, config: 2, exclude_kernel: true, fails: ENOENT }

snapshot: none
