about: A task's call stack is saved and restored when another task takes its CPU.
requires: [branch_stack, lbr_call_stack]

events:
  cycles:
    event: cycles:u
    period: 8_000_009
    sample: [ip, tid, branch_stack]
    branch_sample_type: [call_stack, user]
    inherit: true
  switches: { event: context-switches, period: 1, sample: [regs_user], sample_regs_user: [pc] }

setup:
  - migrate: 0

workload:
  - thread:
      name: child
      steps:
        - post: ready
        - sleep: 90ms # until the main task is inside its loop
        - repeat: { times: 2, steps: [sleep: 1ms, call: { function: alpha, depth: 4 }] }
        - await: done # since 4.19, an exiting task may leave its LBR stack to the next task
  - await: ready
  - sleep: 60ms
  - spin: { loops: 500_000_000, depth: 2 } # outlasts the child's sleep even at 2 iterations per cycle
  - post: done

expect:
  - { samples: { event: switches, regs_user.pc: spin }, count: ">= 1" }
  - samples: { event: cycles, ip: spin, task: main }
    count: ">= 5"
    share: { of: { branches.to: { starts_with: [spin+0, frame2+0, frame1+0] } }, is: ">= 80%" }
    none: { branches.to: { contains: [alpha, frame3] } }

snapshot: shape
