about: Probes on moves, branches, calls and returns each fire once in turn, and the program runs as it would without them.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=uprobes%2Fx86%3A+Emulate+relative+call%27s"
since: "5.4"

# The instruction that sets the frame pointer has no label.
per_arch:
  x86_64: frame1+1
  aarch64: frame1+8

# A frame saves and sets the frame pointer, counts down and branches, makes a direct or an indirect call, and returns.
probes:
  steps:
    at:
      [
        uprobe:frame1, "uprobe:$arch", uprobe:frame1.body, uprobe:frame1.branch, uprobe:frame1.call, uprobe:frame1.called,
        uprobe:frame1.return, uprobe:frame2.branch, uprobe:frame2.indirect_call, uprobe:alpha.body,
      ]

events:
  hits: { event: "perfspec:steps", period: 1, sample: [ip, callchain], exclude_callchain_kernel: true }

workload:
  - call: { function: alpha, depth: 2 }

expect:
  - samples: hits
    sequence:
      - ip: frame1+0
      - ip: $arch
      - ip: frame1.body
      - ip: frame1.branch
      - ip: frame1.call
      - ip: frame2.branch
      - ip: frame2.indirect_call
      - { ip: alpha.body, callchain: [USER, alpha.body, frame2.indirectly_called, frame1.called, enter] }
      - ip: frame1.called
      - ip: frame1.return
