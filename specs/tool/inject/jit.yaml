about: -j names each sample in compiled code by the function that the jitdump file had at its address at that time.
requires: [x86_64]

recorder: perf record --no-bpf-event -e minor-faults/name=faults/u -c 1 -k monotonic -- <workload>
readers:
  rewrite: perf inject -j -i perf.data -o jit.data
  lines: sh -c '<perf> script -i jit.data -F ip,sym,symoff,dso | grep " jit_"'
  top: sh -c '<perf> report -i jit.data --stdio -F sample,sym -s sample,sym | grep " jit_"'

workload:
  - command: jit.c

expect:
  - printed: lines
    sequence:
      - { line: "* jit_one+0x2 (*/jitted-*-0.so)", times: 3 }
      - { line: "* jit_two+0x5 (*/jitted-*-1.so)", times: 5 }
      - { line: "* jit_new+0x9 (*/jitted-*-2.so)", times: 7 }
      - { line: "* jit_two+0x5 (*/jitted-*-1.so)" }
  - printed: top
    sequence: [line: "7 * jit_new*", line: "6 * jit_two*", line: "3 * jit_one*"]
