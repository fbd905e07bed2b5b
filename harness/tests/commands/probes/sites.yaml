about: One of the `probes` has sites in several libraries.
snapshot: none
probes:
  calls: { at: [uprobe:part, uprobe:deep, uprobe:libplugin.so:extra] }
events:
  hits: { event: "perfspec:calls", period: 1, sample: [ip], track: [mmap] }
workload:
  - command: { run: [./customer], env: { LD_LIBRARY_PATH: base }, marks: [before, after] }
expect:
  - { samples: hits, count: 8 }
  - { samples: { symbol: deep }, count: 3 }
  - { samples: { symbol: extra }, count: 2 }
