about: A thread or a new image can use rdpmc on its own event, whatever was mapped before.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fx86%3A+Fix+RDPMC+vs.+mm_struct+tracking"
use: shared.yaml
per_arch: $user_access
requires: $arch.requires
sysctl: $arch.sysctl

definitions:
  - &measure
    - open: [work]
    - map: { name: page, event: work, size: 2 pages }
    - spin: { loops: 1_000_000 }
    - sleep: 1ms
    - read: { event: work, name: before }
    - read_page: { region: page, name: direct }
    - read: { event: work, name: after }

matrix:
  in:
    thread: [unmap: earlier_page, thread: { name: child, steps: *measure }, wait: child]
    exec: [exec: { name: next, steps: *measure }] # unmapping the old image must not revoke the new one's rdpmc

events:
  earlier: { <<: $arch.keys, event: cycles:u, ring: none }
  work: { <<: $arch.keys, event: instructions:uD, ring: none }

workload:
  - map: { name: earlier_page, event: earlier, size: 1 page }
  - $in

expect:
  - reads: direct
    is: { index: ">= 1", value: { all_of: ["> 0", before.value..after.value] } }

snapshot: none
