about: MODIFY_ATTRIBUTES also validates a disabled attr, and a refusal changes neither the breakpoint's address nor its state.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fhwbp%3A+Simplify+the+perf-hwbp+code%2C+fix+documentation"

per_arch:
  x86_64: { invalid: heap+9/4 } # it is not aligned
  aarch64: { invalid: heap+8/16 } # it is too long

events:
  running: { event: "mem:heap:w:u", start: open }
  stopped: { event: "mem:alpha:x:u", start: disabled }

workload:
  - map: { name: heap, size: 1 page }
  - modify: { event: running, to: { event: "mem:${arch.invalid}:w:u", disabled: true }, fails: EINVAL }
  - modify: { event: running, to: { event: "mem:0xfffffdfffffffff8/8:w:u", disabled: true }, fails: EINVAL }
  - modify: { event: stopped, to: { event: "mem:${arch.invalid}:w:u", disabled: true }, fails: EINVAL }
  - modify: { event: stopped, to: "mem:${arch.invalid}:w:u", fails: EINVAL }
  - store: { region: heap, times: 2 }
  - call: alpha
  - enable: stopped
  - call: { function: alpha, times: 4 }
  # The kernel compares this change with its stored attr, so the refusals must have left that attr intact.
  - modify: { event: running, to: "mem:beta:x:u" }
  - call: beta

expect:
  - { counter: running, is: { value: 3 } }
  - { counter: stopped, is: { value: 4 } }
