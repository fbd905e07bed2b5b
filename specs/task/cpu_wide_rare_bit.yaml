about: A CPU-wide event that asks only for NAMESPACES or only for CGROUP records gets them.

matrix:
  record:
    namespaces: { bit: namespaces, type: NAMESPACES, step: { unshare: { namespaces: [uts] } } }
    cgroup: { bit: cgroup, type: CGROUP, step: { cgroup: { create: inner } } }

setup:
  - migrate: 0

definitions:
  - &side { event: dummy:u, sample: [tid], sample_id_all: true, target: { cpus: [0] } }

events:
  only: { <<: *side, track: [$record.bit] }
  with_comm: { <<: *side, track: [$record.bit, comm] }

workload:
  - $record.step

expect:
  - { records: { event: with_comm, type: $record.type, sample_id.tid: main }, count: 1 }
  - { records: { event: only, sample_id.tid: main }, count: 1 }

known_bug:
  # The kernel adds a CPU-wide event to its sideband list only if the event has one of the other sideband bits.
  link: "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Add+PERF_RECORD_NAMESPACES+to+include+namespaces+related+info"
  on: { kernel: ">=4.12" }
  expect:
    - { records: { event: only, sample_id.tid: main }, count: 0 }
