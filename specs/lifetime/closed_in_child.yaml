about: When a child closes its copy of an event's descriptor, or exits with it open, the event and the child's inherited copy are unaffected.
keep_contexts: true

events:
  calls: { event: "mem:alpha:x:u", inherit: true }

workload:
  - fork: { name: closes, files: copy, steps: [close: { event: calls, keep: event }, call: alpha] }
  - wait: closes
  - fork: { name: exits, files: copy, steps: [call: { function: alpha, times: 2 }] }
  - wait: exits
  - call: { function: alpha, times: 4 }

expect:
  - { counter: calls, is: { value: 7 } }
