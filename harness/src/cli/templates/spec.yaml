# One sentence: the behaviour that the kernel promises.
about: Each first store to a page gives one sample, at that page's address.

# since: "6.10"      # the release that brought the feature; an older kernel that refuses it skips
# requires: [thp]    # capabilities from `perfspec probe`; what the events need is found by itself

events:
  faults:
    event: minor-faults:u # perf's event syntax
    period: 1
    sample: [ip, tid, addr]

# The events count from the first step to the last, and the workload does nothing else.
workload:
  - map: { name: heap, size: 4 pages }
  - touch: heap # one store to each page

# Select, then assert. `perfspec run --show` prints what really happened.
expect:
  - samples: { event: faults }
    count: 4
    all: { addr: heap }
    increasing: [addr]
