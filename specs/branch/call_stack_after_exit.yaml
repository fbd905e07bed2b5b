about: A task gets its own call stack back when the task that took its CPU ends there.
requires: [branch_stack, lbr_call_stack]

events:
  cycles:
    event: cycles:u
    period: 2_000_003
    sample: [ip, tid, branch_stack]
    branch_sample_type: [call_stack, user]
    inherit: true

setup:
  - migrate: 0

workload:
  - thread: { name: child, steps: [post: started, sleep: 5ms] }
  - await: started
  - spin: { loops: 100_000_000, depth: 2 }

expect:
  - samples: { event: cycles, ip: spin, task: main }
    count: ">= 5"
    share: { of: &own { branches.to: { starts_with: [spin+0, frame2+0, frame1+0] } }, is: ">= 80%" }

snapshot: none

# A task that ends saves nothing, so the driver takes the stack for untouched and does not restore it.
known_bug:
  link: https://git.kernel.org/torvalds/c/8b077e4a69be
  on: { kernel: ">=4.19" }
  expect:
    - samples: { event: cycles, ip: spin, task: main }
      count: ">= 5"
      share: { of: *own, is: "< 80%" }
