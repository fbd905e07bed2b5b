about: A group read fails with ECHILD while a live child has a copy of the group with different members.
links:
  - https://git.kernel.org/torvalds/c/32671e3799ca
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Disallow+mis-matched+inherited+group+reads"
since: "6.6"
keep_contexts: true # the main task must still own the leader when the sibling joins
hazardous_before: ["5.10.199", "6.1.60", "6.5.9", "6.6"]

events:
  leader: { event: minor-faults:u, inherit: true, read: [group] }
  late: { event: minor-faults:u, inherit: true, group: leader }

workload:
  - map: { name: heap, size: 2 pages }
  - fork: { name: child, steps: [await: go, touch: heap] }
  - open: [late]
  - read: { event: leader, fails: ECHILD }
  - post: go
  - wait: child

expect:
  - counter: leader
    is: { values.value: [2, 0] }
