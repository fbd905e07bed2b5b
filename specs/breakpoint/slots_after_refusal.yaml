about: An open that is refused keeps no slot, whether the breakpoint or something else was wrong.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=hw_breakpoints%3A+Release+the+bp+slot+if+arch_validate_hwbkpt_settings%28%29+fails."
requires: [four_watchpoints]

matrix:
  target: { task: {}, task_on_cpu: { target: { task: main, cpus: [0] } }, cpu_wide: { target: { cpus: [0] } } }

events:
  leader: { <<: $target, event: dummy:u }
  misaligned: { <<: $target, event: "mem:0x10007/16:w:u", fails: EINVAL }
  in_kernel: { <<: $target, event: "mem:0xfffffdfffffffff8/8:w:u", fails: EINVAL }
  unknown_clock: { <<: $target, event: "mem:alpha:w:u", clockid: 99, fails: EINVAL }
  pinned_sibling: { event: "mem:alpha:w:uD", group: leader, fails: EINVAL }
  spare: { <<: $target, event: "mem:alpha:w:u", copies: { most: 8, until: ENOSPC } }

expect:
  - { counter: spare, is: { copies: 4 } }
