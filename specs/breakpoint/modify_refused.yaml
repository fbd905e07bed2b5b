about: MODIFY_ATTRIBUTES refuses an invalid breakpoint and a change to any other field, and the old breakpoint keeps working.

per_arch:
  x86_64: { invalid: heap+9/4 } # it is not aligned
  aarch64: { invalid: heap+8/16 } # it is too long

events:
  stores: { event: "mem:heap:w:u", start: open }

workload:
  - map: { name: heap, size: 1 page }
  - modify: { event: stores, to: { event: "mem:${arch.invalid}:w:u" }, fails: EINVAL }
  - modify: { event: stores, to: { event: "mem:heap+8:w:u", period: 5 }, fails: EINVAL }
  - modify: { event: stores, to: { event: "mem:heap+8:w:u", sample: [ip] }, fails: EINVAL }
  - modify: { event: stores, to: { event: dummy:u }, fails: EINVAL }
  - store: { region: heap, times: 2 }
  - store: heap+8

expect:
  - counter: stores
    is: { value: 2 }
