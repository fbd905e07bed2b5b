about: A sample of a kernel thread reports the page size of the kernel's code, although the thread has no address space of its own.
since: "5.11"
use: shared.yaml
per_arch: $kernel_text
requires: [global_pids]
alone: true

setup:
  - migrate: 0

events:
  switches:
    { event: context-switches, period: 1, sample: [tid, regs_user, code_page_size], sample_regs_user: [pc], target: { cpus: [0] } }

workload:
  - migrate: 1 # this runs the migration kernel thread on the old CPU
  - migrate: 0

expect:
  - { samples: { pid: "!= 0", regs_user.abi: 0 }, all: { code_page_size: $arch.sizes } }

snapshot: none
