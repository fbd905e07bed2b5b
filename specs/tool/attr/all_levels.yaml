about: --all-user and --all-kernel override the modifiers of every event.
requires: [kernel_events]

per_arch:
  x86_64: { for_g: [] }
  aarch64: { for_g: [regs_user] } # perf samples the link register, to find the caller of a leaf function

matrix:
  option:
    user: { flags: --all-user -g, user: false, kernel: true, samples: 8, no_user_frames: false }
    kernel: { flags: --all-kernel -g --kernel-callchains, user: true, kernel: false, samples: 0, no_user_frames: true }

recorder: >-
  perf record --no-bpf-event -B -c 1 -d --phys-data ${option.flags}
  -e faults/name=both/,major-faults/name=user/u,minor-faults/name=kernel/k -- <workload>

workload:
  - map: { name: heap, size: 4 pages }
  - touch: heap

expect:
  - attr: {}
    count: 3
    all:
      exclude_user: $option.user
      exclude_kernel: $option.kernel
      exclude_callchain_user: $option.no_user_frames
      exclude_callchain_kernel: false
      sample: [ip, tid, time, addr, callchain, id, $arch.for_g, data_src, phys_addr]
  - samples: { addr: heap }
    count: $option.samples
