about: The time of a batched sample is exact enough to put it on the right side of every rename, however close.
requires: [pebs, pebs_time, tsc_clock]

events:
  precise: { event: cycles:upp, period: 100_003, sample: [ip, tid, time], track: [comm], sample_id_all: true }

setup:
  - map: { name: heap, size: 1 page, populate: true }

# Among so many renames, some have a sample just before or just after them.
workload:
  - repeat:
      times: 150
      steps: [rename: spinning, spin: { loops: 200_000 }, rename: chasing, chase: { region: heap, loops: 50_000 }]

expect:
  - { samples: { ip: spin }, all: { comm: spinning } }
  - { samples: { ip: chase }, all: { comm: chasing } }

snapshot: none
