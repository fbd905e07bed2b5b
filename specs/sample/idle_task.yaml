about: A sample of the idle task has no user registers, no user stack and no user callchain.

requires: [global_pids] # in a pid namespace, every task outside it has pid 0 too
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
    ring: { pages: 64, overwrite: true }

workload:
  - repeat: { times: 3, steps: [sleep: 1ms] }

expect:
  # A busy CPU may never be idle, so the spec only checks that any such sample is right.
  - { samples: { pid: 0, regs_user.abi: "!= 0" }, count: 0 }
  - { samples: { pid: 0, stack_user.size: "!= 0" }, count: 0 }
  - { samples: { pid: 0, callchain: { contains: USER } }, count: 0 }
  - { samples: { task: main }, count: ">= 3" }

snapshot: none
