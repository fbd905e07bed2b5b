about: Once enable_on_exec has enabled a child's copy, that child's descendants are counted, and its parent's are not.
links:
  - https://git.kernel.org/torvalds/c/1929def9e609
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+child+event+initial+state+setup"
keep_contexts: true

matrix:
  grandchild: [thread, fork]

events:
  alphas: { event: "mem:alpha:x:u", inherit: true, start: disabled, enable_on_exec: true }
  betas: { event: "mem:beta:x:u", inherit: true, group: alphas, start: disabled, enable_on_exec: true }
  # This stops the kernel from swapping the grandchild's event context with the child's, whose events are enabled
  # anyway.
  childs_own: dummy:u

workload:
  - fork:
      name: child
      steps:
        - exec: next
        - open: childs_own
        - call: alpha
        - $grandchild: { name: grandchild, steps: [call: { function: alpha, times: 2 }, call: { function: beta, times: 5 }] }
  - wait: child
  - fork: { name: second, steps: [call: alpha, call: beta] }

expect:
  - { counter: alphas, is: { value: 3 } }
  - { counter: betas, is: { value: 5 } }
