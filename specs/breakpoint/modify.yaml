about: MODIFY_ATTRIBUTES moves a breakpoint and changes its length and kind, and the count carries on.

events:
  watch: { event: "mem:heap/1:w:u", period: 1, sample: [addr] }

workload:
  - map: { name: heap, size: 1 page }
  - store: heap
  - modify: { event: watch, to: "mem:heap+16/4:w:u" }
  - store: { region: heap, times: 32, stride: 1 }
  - load: heap+16
  - modify: { event: watch, to: "mem:heap+32/2:rw:u" }
  - load: { region: heap+16, times: 32, stride: 1 }
  - modify: { event: watch, to: "mem:alpha:x:u" }
  - store: heap+32
  - call: alpha

expect:
  - samples: watch
    sequence: [{ addr: heap+0 }, { addr: heap+16, times: 4 }, { addr: heap+32, times: 2 }, { addr: alpha+0 }]
  - counter: watch
    is: { value: 8 }
