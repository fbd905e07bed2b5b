about: Each task has four slots on each CPU, whoever opens its breakpoints.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=hw_breakpoints%3A+Fix+per+task+breakpoint+tracking"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=hw_breakpoint%3A+Fix+cpu+check+in+task_bp_pinned%28cpu%29"
requires: [four_watchpoints]

definitions: [&all { event: "mem:alpha:w:u", copies: { most: 8, until: ENOSPC } }]

setup:
  - thread: { name: sibling, steps: [await: done] }
  - fork: { name: child, steps: [await: done] }

events:
  own: *all
  of_sibling: { <<: *all, target: { task: sibling } }
  one_anywhere: { event: "mem:beta:w:u", target: { task: child } }
  on_second: { <<: *all, target: { task: child, cpus: [1] } }
  one_more_anywhere: { event: "mem:beta:w:u", target: { task: child }, fails: ENOSPC }
  on_first: { <<: *all, target: { task: child, cpus: [0] } }

workload: [post: done, post: done]

expect:
  - { counter: own, is: { copies: 4 } }
  - { counter: of_sibling, is: { copies: 4 } }
  - { counter: on_second, is: { copies: 3 } }
  - { counter: on_first, is: { copies: 3 } }
