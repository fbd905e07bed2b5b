about: A fault inside a system call has the page sizes of the kernel's code and of the user's data.
since: "5.11"
use: shared.yaml
per_arch: $kernel_text

events:
  faults: { event: minor-faults:k, period: 1, sample: [ip, addr, data_page_size, code_page_size] }

workload:
  - map: { name: small, size: 1 page }
  - map: { name: big, size: 1 huge, pages: thp }
  - syscall: { call: uname, args: [small] }
  - syscall: { call: uname, args: [big] }

expect:
  - samples: faults
    all: { ip: kernel, code_page_size: $arch.sizes }
    sequence: [{ addr: small, data_page_size: 1 page }, { addr: big, data_page_size: 1 huge }]

known_bug:
  bug: arm64-kernel-page-size-zero
  expect:
    - { samples: faults, all: { ip: kernel, code_page_size: 0 } }

snapshot: { mask: [code_page_size] }
