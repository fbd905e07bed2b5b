about: With several inherit_stat events, each task keeps its own count of each when the kernel swaps event contexts between related tasks.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+Fix+double+list+iteration+in+per+task+precise+stats"]
since: "5.13"
keep_contexts: true # only the child and the grandchild can then swap contexts
hazardous_before: ["3.0"]

definitions:
  - &stat { inherit: true, inherit_stat: true, remove_on_exec: true, target: { task: main, cpus: [0] } }

events:
  alphas: { <<: *stat, event: "mem:alpha:x:u" }
  between: { event: dummy:u, inherit: true }
  betas: { <<: *stat, event: "mem:beta:x:u" }
  gammas: { <<: *stat, event: "mem:gamma:x:u" }

setup:
  - migrate: 0

# The exec makes the kernel report the grandchild's counts in READ records.
workload:
  - fork:
      name: child
      steps:
        - fork:
            name: grandchild
            steps:
              - repeat: { times: 3, steps: [await: ping, call: alpha, call: { function: beta, times: 2 }, call: { function: gamma, times: 3 }, post: pong] }
              - exec: next
        - repeat:
            times: 3
            steps: [call: { function: alpha, times: 10 }, call: { function: beta, times: 10 }, call: { function: gamma, times: 10 }, post: ping, await: pong]

expect:
  - { records: { type: READ, event: alphas, task: grandchild }, is: { read.value: 3 } }
  - { records: { type: READ, event: betas, task: grandchild }, is: { read.value: 6 } }
  - { records: { type: READ, event: gammas, task: grandchild }, is: { read.value: 9 } }
