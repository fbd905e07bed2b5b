about: A sample of a 32-bit task has the 32-bit register ABI, its registers without sign extension, and its stack.
use: ../programs/shared.yaml

definitions:
  - &names [ax, bx, cx, dx, si, di, bp, ip, cs]
  - &values
    { abi: 1, ax: 0xa0a0a0a0, bx: 0xb0b0b0b0, cx: 0xc0c0c0c0, dx: 0xd0d0d0d0, si: 0x51515151, di: 0xd1d1d1d1, bp: 0xbbbbbbbb, cs: 0x23 }

events:
  writes:
    event: $on_cell
    period: 1
    sample: [ip, regs_user, regs_intr, stack_user]
    sample_regs_user: *names
    sample_regs_intr: *names
    sample_stack_user: 8
    track: [mmap]

workload:
  - command: { run: [$tasks, known_state], cflags: $ia32.cflags }

expect:
  - samples: writes
    is: { cpumode: user, symbol: known_state, regs_user: *values, regs_intr: *values, stack_user.words: [0x2222222211111111] }
    all: { regs_user.ip: ip, regs_intr.ip: ip }
