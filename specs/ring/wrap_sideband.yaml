about: MMAP2 and COMM records are whole, whichever of their words falls on the end of the ring.

matrix:
  direction: { forward: false, backward: true }

events:
  side:
    event: dummy:u
    track: [mmap2, mmap_data, comm]
    sample: [tid, time, identifier]
    sample_id_all: true
    clockid: monotonic
    ring: { pages: 1, drain: manual, overwrite: $direction }

workload:
  # A pair is 13 + 6 words. An odd length makes 512 pairs start once at each of the ring's 512 words.
  - repeat:
      times: 20
      steps:
        - repeat:
            times: 26
            steps:
              - map: { name: heap, size: 3 pages }
              - rename: sevench
        - drain: side

expect:
  - records: side
    count: 1040
    all: { task: main, sample_id: { pid: main, tid: main, time: start..end, identifier: side } }
    cycle:
      - { type: MMAP2, length: 104, addr: heap+0, len: 3 pages, prot: rw, filename: //anon }
      - { type: COMM, length: 48, comm: sevench }

snapshot: { mask: [flags] } # the flags differ before Linux 5.14
