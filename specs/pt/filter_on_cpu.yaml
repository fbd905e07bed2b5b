about: A CPU-wide trace accepts filters on address ranges, even non-canonical ones, but not filters on a range in a file.
since: "5.18"
requires: [pebs_time] # Broadwell's trace has no address ranges
alone: true

events:
  trace: { event: "intel_pt/branch=0,mtc=0/", target: { cpus: [0] }, aux: { pages: 64 }, start: disabled }

workload:
  - filter: { event: trace, text: "filter 0/16@/proc/self/exe", fails: EOPNOTSUPP }
  - filter: { event: trace, text: "filter 0xffffffff81000000/0x1000" }
  - enable: trace
  # The CPU faults on a non-canonical address, so the driver has to clamp these ranges.
  - filter: { event: trace, text: "filter 0x8000000000000000/0x1000, filter 0xffffffffffff0000/0x20000" }
  - filter: { event: trace, text: "filter 0x1000/0x8000000000000000, filter 0x8000000000000000/0x7fffffffffffffff" }
  - disable: trace

expect:
  - records: AUX
    count: ">= 3" # each new filter restarts the trace
    following: { aux_offset: previous.aux_offset + previous.aux_size }
    all: { flags: 0 }

snapshot: none
