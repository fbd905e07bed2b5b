about: A sample from the trace is in kernel mode if its address is the kernel's.
requires: [pebs_via_pt]

events:
  trace: { event: intel_pt/branch=0/, aux: { pages: 256 } }
  precise: { event: "cycles:pp", period: 500_009, group: trace, aux_output: true, sample: [ip] }

workload:
  - map: { name: heap, size: 8M }
  - touch: heap
  - spin: { loops: 12_000_000 }

expect:
  - samples: { event: precise, ip: kernel }
    all: { cpumode: kernel, exact_ip: true }
  - samples: { event: precise, ip: spin }
    all: { cpumode: user, exact_ip: true }

snapshot: shape
