about: A breakpoint that takes over a debug register has its own kind and length, and the others go on.

events:
  first: "mem:alpha:x:u"
  wide: "mem:heap/8:rw:u"
  third: "mem:beta:x:u"
  fourth: "mem:gamma:x:u"
  narrow: "mem:heap+16/1:w:u"

workload:
  - map: { name: heap, size: 1 page }
  - load: heap+7
  - close: wide
  - open: [narrow]
  - disable: first
  - load: { region: heap, times: 24, stride: 1 }
  - store: { region: heap, times: 24, stride: 1 }
  - [call: alpha, call: { function: beta, times: 2 }, call: { function: gamma, times: 3 }]

expect:
  - { counter: first, is: { value: 0 } }
  - { counter: wide, is: { value: 1 } }
  - { counter: narrow, is: { value: 1 } }
  - { counter: third, is: { value: 2 } }
  - { counter: fourth, is: { value: 3 } }
