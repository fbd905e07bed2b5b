about: Overflows within one system call send one SIGTRAP, and later overflows send theirs.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Improve+missing+SIGTRAP+checking"]
since: "5.13"

events:
  faults: { event: minor-faults:k, period: 1, sample: [addr], sigtrap: true, remove_on_exec: true, start: disabled }

workload:
  - map: { name: heap, size: 3 pages }
  - enable: faults
  # The result of this call straddles two pages, so it causes two faults.
  - syscall: { call: uname, args: [heap+1 page - 96] }
  - syscall: { call: uname, args: [heap+2 pages] }
  - disable: faults

expect:
  - { samples: faults, count: 3 }
  - { signals: SIGTRAP, sequence: [addr: heap+0..2 pages, addr: heap+2 pages..3 pages] }
