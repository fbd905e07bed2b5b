about: An mprotect() that merges a region with its neighbours reports the whole merged range, and one that changes nothing reports nothing.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_events%3A+Fix+perf_counter_mmap%28%29+hook+in+mprotect%28%29"

events:
  text: { event: dummy:u, track: [mmap] }

setup:
  - map: { name: code, size: 5 pages, file: one, prot: r }

workload:
  - protect: { region: code+2 pages, size: 1 page, prot: rx }
  - protect: { region: code+3 pages, size: 1 page, prot: rx } # joins the one before it
  - protect: { region: code+1 page, size: 1 page, prot: rx } # joins the one after it
  - protect: { region: code+1 page, size: 3 pages, prot: rx }
  - protect: { region: code, prot: rx } # two changes, of which the second joins everything

expect:
  - records: text
    all: { filename: one }
    sequence:
      - { addr: code+2 pages, len: 1 page, pgoff: 2 pages }
      - { addr: code+2 pages, len: 2 pages, pgoff: 2 pages }
      - { addr: code+1 page, len: 3 pages, pgoff: 1 page }
      - { addr: code+0, len: 4 pages, pgoff: 0 }
      - { addr: code+0, len: 5 pages, pgoff: 0 }

snapshot: none
