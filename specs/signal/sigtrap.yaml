about: With sigtrap, each overflow sends a SIGTRAP that carries the event's type, its sig_data and the address.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=signal%3A+Deliver+all+of+the+siginfo+perf+data+in+_perf"]
since: "5.13"

definitions: [&trap { sigtrap: true, remove_on_exec: true, sample: [addr] }]

events:
  stores: { <<: *trap, event: "mem:watched+8/8:w:u", period: 1, sig_data: 0x1122334455667788 }
  faults: { <<: *trap, event: minor-faults:u, period: 2, sig_data: 0x99 }

workload:
  - map: { name: watched, size: 1 page, populate: true }
  - map: { name: heap, size: 5 pages }
  - store: { region: watched+8, times: 2 }
  - touch: heap+24

expect:
  - signals: SIGTRAP
    all: { code: TRAP_PERF, task: main, perf_flags: 0 }
    sequence:
      - { perf_type: 5, perf_data: 0x1122334455667788, addr: watched+8, times: 2 }
      - { perf_type: 1, perf_data: 0x99, addr: heap+4120 }
      - { perf_type: 1, perf_data: 0x99, addr: heap+12312 }

snapshot: transcript
