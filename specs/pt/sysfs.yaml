about: Sysfs gives the number of address filters that Intel PT supports, and its multiplexing interval in milliseconds.
requires: [intel_pt, pebs_time] # Broadwell's trace has no address ranges

workload:
  - syscall: { call: open, args: [{ text: /sys/bus/event_source/devices/intel_pt/nr_addr_filters }, 0], name: first }
  - syscall: { call: read, args: [{ result: first }, { words: [0] }, 8], name: ranges }
  - syscall: { call: open, args: [{ text: /sys/bus/event_source/devices/intel_pt/perf_event_mux_interval_ms }, 0], name: second }
  - syscall: { call: read, args: [{ result: second }, { words: [0] }, 8], name: turn }

expect:
  - { calls: ranges, is: { data.u64@0: 0x0a31..0x0a34 } } # a digit from 1 to 4, and a newline
  - { calls: turn, is: { data.u8@0: 0x31..0x39 } } # a number above 0

snapshot: none
