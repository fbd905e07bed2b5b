about: A sample that perf makes out of a load's PEBS record in an Intel PT trace has the load's address, latency and time.
requires: [pebs_via_pt]

recorder: >-
  perf record --no-bpf-event -c 1009 -d -W
  -e {intel_pt/branch=0,name=trace/,cpu/mem-loads,ldlat=3,aux-output,name=precise/ppp}:u -- <workload>
readers:
  lines: perf script --itrace=oe --ns -F tid,time,period,addr,weight,ip,sym,symoff

workload:
  - map: { name: heap, size: 4K, populate: true }
  - thread:
      name: worker
      steps:
        - migrate: 0
        - load: { region: heap+64, times: 10_000_000 }
  - wait: worker

expect:
  - printed: { by: lines, addr: heap }
    count: ">= 5"
    all: { task: worker, symbol: load, addr: heap+64, weight: ">= 3" }
    same: symbol_offset
    increasing: time
  - { printed: lines, agrees: true }
