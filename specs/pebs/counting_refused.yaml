about: A precise event that does not sample is refused.
requires: [pebs]

events:
  precise: { event: "cycles:up", fails: EINVAL }
