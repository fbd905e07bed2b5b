about: An event still counts, samples and responds to ioctls after children that swapped event contexts with its task have exited.
links: [https://git.kernel.org/torvalds/c/1f9a7268c67f]
hazardous_before: ["3.16"]

definitions:
  - &calls { call: { function: alpha, times: 2 } }

events:
  calls: { event: "mem:alpha:x:u", inherit: true, period: 1, sample: [tid], target: { task: main, cpus: [0] }, ring: { drain: manual } }

setup:
  - migrate: 0

# Each wait switches directly to the child, which then exits holding its parent's event context.
workload:
  - fork: { name: first, steps: [*calls] }
  - wait: first
  - thread: { name: second, steps: [*calls] }
  - wait: second
  - fork: { name: third, steps: [*calls] }
  - wait: third
  - poll: { event: calls, name: alive }
  - call: alpha
  - disable: calls
  - call: alpha
  - fork: { name: unseen, steps: [*calls] }
  - wait: unseen
  - enable: calls
  - fork: { name: last, steps: [*calls] }

expect:
  - { polls: alive, is: { hup: false } }
  - { counter: calls, is: { value: 9 } }
  - samples: calls
    sequence: [{ task: first, times: 2 }, { task: second, times: 2 }, { task: third, times: 2 }, { task: main }, { task: last, times: 2 }]
