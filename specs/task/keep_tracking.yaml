about: A dummy event goes on tracking while the event that shares its ring is disabled, and stops when it is disabled itself.

events:
  tracker: { event: dummy:u, track: [comm], sample: [identifier], sample_id_all: true }
  faults: { event: minor-faults:u, period: 1, sample: [identifier], sample_id_all: true, ring: { with: tracker } }

workload:
  - map: { name: heap, size: 3 pages }
  - store: heap
  - disable: faults
  - store: heap+1 page
  - rename: tracked
  - enable: faults
  - disable: tracker
  - rename: missed
  - store: heap+2 pages
  - enable: tracker
  - rename: again

expect:
  - records: {}
    sequence: [{ type: SAMPLE }, { comm: tracked }, { type: SAMPLE }, { comm: again }]

snapshot: transcript
