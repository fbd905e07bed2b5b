about: A breakpoint that has used up its overflows counts again after each REFRESH.
links:
  - https://git.kernel.org/torvalds/c/6bea5e29daf1
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fhw_breakpoint%3A+Clear+stop+state+in+hw_breakpoint_add%28%29"

events:
  stores: { event: "mem:heap:w:u", period: 1, start: disabled }

workload:
  - map: { name: heap, size: 1 page }
  - repeat:
      times: 3
      steps:
        - refresh: { event: stores, count: 2 }
        - store: { region: heap, times: 5 }

expect:
  - counter: stores
    is: { value: 6 }

known_bug:
  bug: refresh-leaves-breakpoint-stopped
  expect:
    - counter: stores
      is: { value: 2 }
