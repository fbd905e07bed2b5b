about: The call-graph, inherit and time terms of an event override the options for that event alone.

# On AArch64, `--call-graph fp` has every event sample the link register. A CPU with SVE adds the register vg to a stack dump.
per_arch:
  x86_64: { registers: 0xff0fff, unsampled: [regs_user, stack_user] }
  aarch64: { registers: [0x1_ffff_ffff, 0x4001_ffff_ffff], unsampled: [stack_user] }

definitions:
  - &none { sample: { each: { not: [callchain, $arch.unsampled] } } }
  - &pointers
    sample: { all_of: [{ contains: callchain }, { each: { not: $arch.unsampled } }] }
  - &stacks
    sample: { all_of: [{ contains: callchain }, { contains: regs_user }, { contains: stack_user }] }
    exclude_callchain_user: true
    sample_regs_user: $arch.registers

matrix:
  option:
    fp:
      flags: --call-graph fp,5 --user-callchains
      plain: { <<: *pointers, sample_max_stack: 5, exclude_callchain_user: false, exclude_callchain_kernel: true }
      kernel: true
    dwarf:
      flags: --call-graph dwarf,1020
      plain: { <<: *stacks, sample_stack_user: 1024, mmap_data: true }
      kernel: false

recorder: >-
  perf record --no-bpf-event -c 1 ${option.flags} -e minor-faults/name=plain/u
  -e major-faults/name=bare,call-graph=no/u -e major-faults/name=short,max-stack=3/u
  -e major-faults/name=whole,call-graph=fp/u -e faults/name=small,call-graph=dwarf,stack-size=60/u
  -e major-faults/name=usual,call-graph=dwarf,no-inherit,time=0/u -- <workload>
readers:
  lines: perf script -F event,tid
  top: perf report -n --sort symbol --no-children -g none

workload:
  - map: { name: heap, size: 3 pages }
  - touch: { region: heap, depth: 6, stack: [7, 8, 9] }

expect:
  - attr: plain
    is: $option.plain
  - attr: bare
    is: *none
  - attr: short
    is: { <<: *pointers, sample_max_stack: 3, exclude_callchain_kernel: $option.kernel }
  - attr: whole
    is: { <<: *pointers, sample_max_stack: { not: 3 } }
  - attr: small
    is: { <<: *stacks, sample_stack_user: 64, mmap_data: false }
  - attr: usual
    is: { <<: *stacks, sample_stack_user: 8192, mmap_data: false }
  - attr: { inherit: false }
    is: { event: usual }
  - attr: { sample: { not: { contains: time } } }
    is: { event: usual }
  # The events differ in their fields, so only the identifier says how to read a sample.
  - attr: {}
    all: { sample: { contains: identifier } }
  - samples: { ip: touch }
    each: event
    groups: 2
    count: 3
  - samples: { event: small, ip: touch }
    all: { stack_user: { size: 64, words: { starts_with: [7, 8, 9] } } }
  - printed: lines
    agrees: true
  - printed: { by: top, symbol: touch }
    count: 2
    all: { samples: 3 }

known_bug:
  bug: perf-arm64-dwarf-term-lacks-registers
  cases: { option: fp }
  expect:
    - attr: small
      is: { <<: *stacks, sample_stack_user: 64, mmap_data: false, sample_regs_user: 0x1_c000_0000 }
    - attr: usual
      is: { <<: *stacks, sample_stack_user: 8192, mmap_data: false, sample_regs_user: 0x1_c000_0000 }
