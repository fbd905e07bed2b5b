about: A sample with no user registers, as of a kernel thread, has no user stack and no user callchain either.

alone: true

setup:
  - migrate: 0

events:
  switches:
    event: context-switches
    period: 1
    sample: [tid, callchain, regs_user, stack_user, data_src]
    sample_regs_user: [pc]
    sample_stack_user: 16
    target: { cpus: [0] }
    ring: { pages: 64, overwrite: true }

workload:
  - repeat: { times: 3, steps: [sleep: 1ms] }

expect:
  # A busy CPU may run no such task, so the spec only checks that any such sample is right.
  - { samples: { regs_user.abi: 0, stack_user.size: "!= 0" }, count: 0 }
  - { samples: { regs_user.abi: 0, callchain: { contains: USER } }, count: 0 }
  - { samples: { task: main }, count: ">= 3", all: { regs_user: { abi: 2, pc: workload }, stack_user.dyn_size: 16 } }
  - { samples: switches, all: { data_src: [0x5080021, 0x1e05080021] } }

snapshot: none
