about: Each of the bits task, comm, mmap and mmap_data is enough for FORK and EXIT, and only comm brings COMM.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+Full+task+tracing"
keep_contexts: true

# The case runs alone, because the kernel skips these records unless some event on the machine has asked for them.
alone: true

matrix:
  wanted:
    task: { bit: task, types: [{ type: FORK }, { type: EXIT }] }
    comm: { bit: comm, types: [{ type: FORK }, { type: COMM }, { type: EXIT }] }
    mmap: { bit: mmap, types: [{ type: FORK }, { type: EXIT }] }
    mmap_data: { bit: mmap_data, types: [{ type: FORK }, { type: EXIT }] }

events:
  tracker: { event: dummy:u, track: [$wanted.bit], inherit: true }

setup:
  - migrate: 0

workload:
  - fork: { name: child, steps: [rename: renamed] }

expect:
  - records: tracker
    sequence: $wanted.types
