about: A task can have only one Intel PT event.

events:
  first: { event: intel_pt//u, start: disabled }
  second: { event: intel_pt//u, fails: EBUSY }
