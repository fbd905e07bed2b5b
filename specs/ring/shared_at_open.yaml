about: An event opened with PERF_FLAG_FD_OUTPUT writes to the ring of another event on the same task.
links:
  - https://git.kernel.org/torvalds/c/24d3ae2f37d8
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+the+same+task+check+in+perf_event_set_output"

matrix:
  flags: [[fd_output], [fd_output, fd_no_group]]

events:
  owner: { event: page-faults:u, period: 1, sample: [identifier, addr] }
  guest: { event: minor-faults:u, period: 1, sample: [identifier, addr], group: owner, flags: [$flags], ring: none }

workload:
  - open: guest # once the owner's ring is mapped
  - map: { name: heap, size: 2 pages }
  - touch: heap

expect:
  - samples: {}
    order: arrival
    count: 4
    cycle: [{ identifier: owner }, { identifier: guest }]
