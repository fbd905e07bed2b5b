about: A sample of a kernel thread has no user registers, no user stack and no user part in its callchain.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Skip+user+unwind+if+the+task+is+a+kernel+thread"
requires: [global_pids]
alone: true

setup:
  - migrate: 0

events:
  switches:
    event: context-switches
    period: 1
    sample: [tid, callchain, regs_user, stack_user]
    sample_regs_user: [pc]
    sample_stack_user: 16
    target: { cpus: [0] }

workload:
  - migrate: 1 # this runs the migration kernel thread on the old CPU
  - migrate: 0

expect:
  - samples: { pid: "!= 0", regs_user.abi: 0 }
    all: { stack_user.size: 0, callchain: { all_of: [starts_with: [KERNEL], not: { contains: USER }] } }

snapshot: none
