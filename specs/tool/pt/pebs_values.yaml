about: perf makes a precise sample out of each PEBS record in an Intel PT trace, with that record's own values.
requires: [pebs_via_pt]

recorder: >-
  perf record --no-bpf-event -c 20011 -T --sample-cpu --intr-regs=ip,bx,r8
  -e {intel_pt/branch=0,name=trace/,cycles/aux-output,name=precise/ppp}:u -- <workload>
readers:
  lines: perf script --itrace=oe -F comm,pid,tid,cpu,period,ip,sym,symoff,dso,iregs
  top: perf report --itrace=o -n --sort comm,symbol

workload:
  - map: { name: heap, size: 4K, populate: true }
  - thread:
      name: worker
      steps:
        - migrate: 0
        - load: { region: heap, times: 10_000_000, regs: { bx: 7, r8: 9 } }
  - wait: worker

expect:
  - samples: { ip: load }
    name: in_trace
    count: ">= 10"
    all: { synthesized: true }
  - printed: { by: lines, symbol: load }
    count: in_trace.count
    all: { task: worker, comm: main, cpu: 0, dso: workload, period: 20011, regs_intr: { bx: 7, r8: 9 } }
  # The record names the instruction that caused the event, while its registers are those of the next one.
  - printed: { by: lines, symbol: load }
    any: { ip: "!= regs_intr.ip" }
  - { printed: lines, agrees: true }
  - printed: { by: top, symbol: load }
    is: { comm: main, samples: in_trace.count }
