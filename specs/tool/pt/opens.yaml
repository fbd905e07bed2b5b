about: An event with the term aux-output is opened in the group of the trace, whose AUX area perf then maps.
requires: [pebs_via_pt]

recorder: >-
  perf record --no-bpf-event --per-thread -c 100003 -m,64
  -e {intel_pt/branch=0,name=trace/,cycles/aux-output,name=precise/ppp}:u -- <workload>
readers:
  lines: perf script --itrace=oe -F comm,tid,period,ip,sym,symoff,dso

workload:
  - spin: { loops: 10_000_000 }

expect:
  - opens: precise
    all: { leader: trace, aux_output: true, precise_ip: 3, sample_period: 100003 }
  - mmaps: { event: trace, offset: "> 0" }
    is: { len: 256K }
  - printed: { by: lines, symbol: spin }
    count: ">= 10"
    all: { task: main, period: 100003 }
  - { printed: lines, agrees: true }
