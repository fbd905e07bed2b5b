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
  # A pair is 13 + 6 words, an odd number. So as many pairs as the ring has words start once at each word.
  - repeat:
      times: 1 page / 8 / 26 + 1
      steps:
        - repeat:
            times: 26
            steps:
              - map: { name: heap, size: 3 pages }
              - rename: sevench
        - drain: side

expect:
  - records: side
    count: 1 page / 8 / 26 * 52 + 52
    all: { task: main, sample_id: { pid: main, tid: main, time: start..end, identifier: side } }
    cycle:
      - { type: MMAP2, length: 104, addr: heap+0, len: 3 pages, pgoff: heap+0, maj: 0, min: 0, ino: 0, prot: rw, filename: //anon }
      - { type: COMM, length: 48, comm: sevench }

snapshot: none
