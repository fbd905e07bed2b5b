about: A COMM record holds a name of any length up to 15, padded to a whole word.

events:
  names: { event: dummy:u, track: [comm], sample: [tid], sample_id_all: true }

workload:
  - rename: ABCDEFGHIJKLMNO
  - rename: a
  - rename: bcdefg
  - rename: cdefghi
  - rename: defghijk
  - rename: efghijklm
  - rename: fghijklmnopqrs
  - rename: ghijklmnopqrstuvwxyz
  - rename: ""
  - rename: same
  - rename: same

expect:
  - records: COMM
    all: { task: main, comm_exec: false }
    sequence:
      - { comm: ABCDEFGHIJKLMNO, length: 40 }
      - { comm: a, length: 32 }
      - { comm: bcdefg, length: 32 }
      - { comm: cdefghi, length: 32 }
      - { comm: defghijk, length: 40 }
      - { comm: efghijklm, length: 40 }
      - { comm: fghijklmnopqrs, length: 40 }
      - { comm: ghijklmnopqrstu, length: 40 }
      - { comm: "", length: 32 }
      - { comm: same, length: 32, times: 2 }

snapshot: transcript
