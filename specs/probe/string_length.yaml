about: A fetched string's length includes its NUL, and an unreadable string has length 0 and does not corrupt the other strings.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=tracing%2Fprobes%3A+Have+kprobes+and+uprobes+use+%24COMM+too"
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=tracing%2Fuprobe_event%3A+Fix+strncpy+corner+case"
hazardous_before: ["4.17"]

probes:
  calls: { at: [uprobe:alpha], args: { name: "$COMM", unreadable: "+0(%val0):string", again: "$comm" } }

events:
  hits: { event: "perfspec:calls", period: 1, sample: [raw] }

workload:
  - call: { function: alpha, regs: { val0: 8 } }

# Each string has 16 bits of offset and 16 of length, from byte 16 on.
expect:
  - { samples: hits, is: { raw.u16@18: 5, raw.u16@22: 0, raw.u16@26: 5, trace: { name: main, again: main } } }
