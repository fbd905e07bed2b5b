about: An mprotect() that merges a region with its neighbours reports the whole merged range, and one that changes nothing reports nothing.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_events%3A+Fix+perf_counter_mmap%28%29+hook+in+mprotect%28%29"

events:
  text: { event: dummy:u, track: [mmap] }

setup:
  - map: { name: code, size: 20K, file: one, prot: r }

workload:
  - protect: { region: code+8K, size: 4K, prot: rx }
  - protect: { region: code+12K, size: 4K, prot: rx } # joins the one before it
  - protect: { region: code+4K, size: 4K, prot: rx } # joins the one after it
  - protect: { region: code+4K, size: 12K, prot: rx }
  - protect: { region: code, prot: rx } # two changes, of which the second joins everything

expect:
  - records: text
    all: { filename: one }
    sequence:
      - { addr: code+8K, len: 4K, pgoff: 8K }
      - { addr: code+8K, len: 8K, pgoff: 8K }
      - { addr: code+4K, len: 12K, pgoff: 4K }
      - { addr: code+0, len: 16K, pgoff: 0 }
      - { addr: code+0, len: 20K, pgoff: 0 }

snapshot: none
