about: Each sample field that needs the memory group of an adaptive PEBS record turns that group on, even as the only such field.
since: "5.11"
requires: [pebs, adaptive_pebs]

matrix:
  field:
    addr: { name: addr, small: { addr: small+0x128 }, big: { addr: big+1M } }
    phys_addr: { name: phys_addr, small: { phys_addr: "> 0" }, big: { phys_addr: { all_of: ["> 0", multiple_of: 1M] } } }
    data_page_size: { name: data_page_size, small: { data_page_size: 4K }, big: { data_page_size: 2M } }

events:
  # This encoding counts all retired stores on every CPU with adaptive PEBS. Tremont has no `mem-stores` alias.
  stores: { event: "cpu/event=0xd0,umask=0x82/upp", period: 50_021, sample: [ip, $field.name] }

setup:
  - map: { name: small, size: 4K, populate: true }
  - map: { name: big, size: 2M, pages: thp, populate: true }

workload:
  - store: { region: small+0x128, width: 4, times: 6_000_000, stride: 0 }
  - store: { region: big+1M, width: 8, times: 6_000_000, stride: 0 }

expect:
  - samples: { event: stores, ip: store+0x35 } # the 4-byte store
    count: ">= 3"
    all: $field.small
  - samples: { event: stores, ip: store+0x39 } # the 8-byte store
    count: ">= 3"
    all: $field.big

snapshot: shape
