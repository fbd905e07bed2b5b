about: A group read fails with ECHILD while a live child holds an older form of the group.
links: [https://git.kernel.org/torvalds/c/32671e3799ca]
since: "6.6"
keep_contexts: true # the leader is still main's when the sibling joins

events:
  leader: { event: minor-faults:u, inherit: true, read: [group] }
  late: { event: minor-faults:u, inherit: true, group: leader }

workload:
  - map: { name: heap, size: 8K }
  - fork: { name: child, steps: [await: go, touch: heap] }
  - open: [late]
  - read: { event: leader, fails: ECHILD }
  - post: go
  - wait: child

expect:
  - counter: leader
    is: { values.value: [2, 0] }
