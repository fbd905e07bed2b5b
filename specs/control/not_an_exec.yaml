about: A rename, a failed exec and a child's exec trigger neither enable_on_exec nor remove_on_exec on a task's events.
links: [https://git.kernel.org/torvalds/c/e041e328c4b4]
since: "5.13"

events:
  waiting: { event: "mem:alpha:x:u", start: disabled, enable_on_exec: true }
  removed: { event: "mem:beta:x:u", remove_on_exec: true }

definitions:
  - &calls [call: alpha, call: beta]

workload:
  - rename: renamed
  - *calls
  - syscall: { call: execve, args: [{ text: "" }, { words: [0] }, { words: [0] }], fails: ENOENT }
  - *calls
  - fork: { name: child, steps: [exec: other] }
  - wait: child
  - *calls
  - exec: next
  - *calls

expect:
  - { counter: waiting, is: { value: 1 } }
  - { counter: removed, is: { value: 3 } }
