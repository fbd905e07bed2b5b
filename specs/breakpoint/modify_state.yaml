about: After MODIFY_ATTRIBUTES, a breakpoint is enabled or disabled as the new attr says.

events:
  calls: { event: "mem:alpha:x:u", start: disabled }

workload:
  - modify: { event: calls, to: { event: "mem:beta:x:u" } }
  - call: beta
  - modify: { event: calls, to: { event: "mem:gamma:x:u", disabled: true } }
  - call: { function: gamma, times: 2 }
  - enable: calls
  - call: { function: gamma, times: 4 }

expect:
  - counter: calls
    is: { value: 5 }
