about: A first store to a page counts as a fault and a minor fault, and as no other software event.

events:
  all: page-faults:u
  minor: minor-faults:u
  major: major-faults:u
  alignment: alignment-faults:u
  emulation: emulation-faults:u
  dummy: dummy:u
  bpf_output: bpf-output:u

workload:
  - map: { name: heap, size: 5 pages }
  - touch: heap
  - touch: heap

expect:
  - counter: { event: [all, minor] }
    count: 2
    all: { value: 5 }
  - counter: { event: [major, alignment, emulation, dummy, bpf_output] }
    count: 5
    all: { value: 0 }
  - counter: minor
    is: { value: usage.minor_faults }

snapshot: transcript
