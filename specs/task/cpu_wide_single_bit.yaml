about: A CPU-wide event with one sideband bit gets each record once, even after similar events have been closed or refused.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+Fix+COMM+and+MMAP+events+for+cpu+wide+counters"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+duplicate+events+with+multiple-pmu+vs+software+events"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Fix+crash+due+to+account%2Funaccount_sb_event%28%29+inconsistency"
hazardous_before: ["4.8"]

# The kernel skips these records unless some event on the machine has asked for them.
alone: true

matrix:
  record:
    mmap: { bit: mmap, which: { type: MMAP, task: main }, step: { map: { name: text, size: 1 page, prot: rx } } }
    mmap_data: { bit: mmap_data, which: { type: MMAP, task: main }, step: { map: { name: heap, size: 1 page } } }
    comm: { bit: comm, which: { type: COMM, task: main }, step: { rename: renamed } }
    ksymbol: { bit: ksymbol, which: { name: "bpf_prog_*_single_bit", flags: 0 }, step: { bpf: { name: single_bit } } }
    bpf_event: { bit: bpf_event, which: { bpf_type: 1, id: program.id }, step: { bpf: { name: program } } }

setup:
  - migrate: 0

definitions:
  - &side { event: dummy:u, track: [$record.bit], target: { cpus: [0] } }

events:
  closed: *side
  kept: *side
  timer: { <<: *side, event: cpu-clock:u }
  # The kernel counts this event as a sideband listener before it checks the leader and refuses the event.
  refused: { <<: *side, group: kept, clockid: monotonic, fails: EINVAL }

workload:
  - open: [refused]
  - close: closed
  - $record.step

expect:
  - records: { <<: $record.which, event: [kept, timer] }
    each: event
    groups: 2
    count: 1
