about: An event survives the exec of a 32-bit program, and the register ABI of its samples changes there.
use: ../programs/shared.yaml

events:
  faults: { event: minor-faults:u, period: 1, sample: [ip, addr, regs_user], sample_regs_user: [ip], track: [comm, mmap] }

workload:
  - map: { name: heap, size: 2 pages }
  - touch: heap
  - command: { run: [$tasks, work=1], cflags: $ia32.cflags }

expect:
  - { samples: { addr: heap }, count: 2, all: { regs_user.abi: 2 } }
  - { samples: { dso: "*/tasks" }, all: { regs_user.abi: 1, addr: "< 4G" }, after: { records: COMM } }
  - { records: MMAP, all: { addr: "< 4G" }, any: { filename: "*/tasks" } }
