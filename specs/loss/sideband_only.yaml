about: A paused event that takes no samples drops its sideband records, and its lost count can exceed 16 bits.

events:
  names: { event: dummy:u, track: [comm], ring: 1 }

workload:
  - pause: names
  - repeat: { times: 66_000, steps: [rename: unseen] }
  - resume: names
  - rename: later

expect:
  - records: names
    sequence: [{ type: LOST, id: names, lost: 66_000 }, { type: COMM, comm: later }]
