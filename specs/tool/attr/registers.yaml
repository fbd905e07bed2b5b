about: -I and --user-regs each sample the registers that they name, in every event but the dummy.

per_arch:
  x86_64: { val9: R15, intr: 0x800022, user: 0x110104 }
  aarch64: { val9: X28, intr: 0x1008_0001, user: 0x1_0230_0000 }

recorder: >-
  perf record --no-bpf-event -c 1 -d --intr-regs=<val0>,${arch.val9},<arg0> --user-regs=<val2>,<val1>,<pc>,<val6>
  -e minor-faults/name=faults/u,dummy/name=idle/u -- <workload>
readers:
  lines: perf script -F event,addr,ip,sym,iregs,uregs

workload:
  - map: { name: heap, size: 2 pages }
  - touch: { region: heap, regs: { val0: 11, val1: 12, val2: 18, val6: 22, val9: 0x1122334455667788 } }

expect:
  - attr: faults
    is: { sample_regs_intr: $arch.intr, sample_regs_user: $arch.user }
  - attr: idle
    is:
      sample_regs_intr: 0
      sample_regs_user: 0
      sample: { each: { not: [regs_intr, regs_user] } }
  - samples: { addr: heap }
    count: 2
    all: &values
      regs_intr: { val0: 11, val9: 0x1122334455667788, arg0: addr }
      regs_user: { val1: 12, val2: 18, val6: 22, pc: touch }
