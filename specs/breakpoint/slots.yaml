about: A task has four breakpoints, enabled or not, and closing one frees its slot.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=hw-breakpoints%3A+Keep+track+of+user+disabled+breakpoints"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2C+hw_breakpoint%3A+Fix+crash+in+hw_breakpoint+creation"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=hw_breakpoint%3A+Fix+cpu+check+in+task_bp_pinned%28cpu%29"
requires: [x86_64]
hazardous_before: ["3.0"]

events:
  first: "mem:alpha:x:u"
  second: { event: "mem:beta:x:u", start: disabled }
  third: "mem:heap:w:u"
  fourth: "mem:heap+8:rw:u"
  fifth: { event: "mem:gamma:x:u", fails: ENOSPC }
  on_one_cpu: { event: "mem:gamma:x:u", target: { task: main, cpus: [0] }, fails: ENOSPC }
  other_task: { event: "mem:gamma:x:u", target: { task: helper } }
  replacement: "mem:delta:x:u"

setup:
  - thread: { name: helper, steps: [await: done] }

workload:
  - map: { name: heap, size: 1 page }
  - close: third
  - open: [replacement]
  - call: { function: delta, times: 2 }
  - store: heap
  - post: done

expect:
  - counter: replacement
    is: { value: 2 }
