about: A breakpoint takes terms, after its length and access letters or without them.
requires: [breakpoints]
since: { perf: "6.5" }

recorder: >-
  perf stat -x, -e mem:<data>/2:w/name=narrow/u,mem:<data+16>/name=any/u,mem:<data+32>/8/name=wide/u -- <workload>

workload:
  - map: { name: data, size: 1 page, populate: true }
  - store: { region: data, times: 48, stride: 1 }
  - load: { region: data, times: 3, stride: 16 }

expect:
  - opens: { used: true }
    all: { exclude_kernel: true }
  - printed: recorder
    sequence: [{ event: narrow, value: 2 }, { event: any, value: 5 }, { event: wide, value: 9 }]
