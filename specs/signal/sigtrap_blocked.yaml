about: A SIGTRAP that was blocked when it was sent arrives later, and is flagged as asynchronous.
links:
  - https://git.kernel.org/torvalds/c/78ed93d72ded
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=signal%3A+Deliver+SIGTRAP+on+perf+event+asynchronously+if+blocked"
since: "5.18"

events:
  stores: { event: "mem:heap:w:u", period: 1, sigtrap: true, remove_on_exec: true }

workload:
  - map: { name: heap, size: 1 page }
  - block: SIGTRAP
  - store: heap
  - unblock: SIGTRAP
  - store: heap

expect:
  - signals: SIGTRAP
    sequence: [{ perf_flags: 1 }, { perf_flags: 0 }]
