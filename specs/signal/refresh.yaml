about: The overflow that uses up a REFRESH sends POLL_HUP, and those before it POLL_IN.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+the+POLL_HUP+delivery+breakage"]

events:
  faults: { event: minor-faults:u, period: 1, signal: SIGRT, start: disabled }

workload:
  - map: { name: heap, size: 12 pages }
  - refresh: { event: faults, count: 3 }
  - touch: { region: heap, size: 5 pages }
  - refresh: { event: faults, count: 1 }
  - touch: { region: heap, size: 10 pages }
  - enable: faults
  - touch: heap

expect:
  - signals: faults
    sequence: [{ code: POLL_IN, times: 2 }, { code: POLL_HUP, times: 2 }, { code: POLL_IN, times: 2 }]

snapshot: transcript
