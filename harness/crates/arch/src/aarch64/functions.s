// The built-in functions, in the order of `code::NAMES`. All but `enter` take the `Call` block in
// x9 and keep a frame record. They leave x19 to x28 alone, so those hold known values.

.pushsection .text.perfspec_functions, "ax", @progbits
.balign 4096

.macro FUNCTION name, index
.org \index * {size}, 0
.globl \name
.hidden \name
.type \name, @function
.size \name, {size}
\name:
.Lperfspec_\name:
.endm

.macro PROLOGUE name, index
FUNCTION \name, \index
    stp x29, x30, [sp, #-16]!
    mov x29, sp
.endm

.macro RETURN
    ldp x29, x30, [sp], #16
    ret
.endm

// The frames sign their return address, as distributions' programs do. On a CPU without pointer
// authentication, the two hints do nothing.
.macro SIGNED_RETURN
    ldp x29, x30, [sp], #16
    hint #29 // autiasp
    ret
.endm

.macro FRAME name, index, next
FUNCTION \name, \index
    hint #25 // paciasp
    stp x29, x30, [sp, #-16]!
    mov x29, sp
    ldr x10, [x9, #{depth}]
    subs x10, x10, #1
    str x10, [x9, #{depth}]
    b.eq 2f
    bl .Lperfspec_\next
    SIGNED_RETURN
2:  ldr x10, [x9, #{target}]
    blr x10
    SIGNED_RETURN
.endm

.macro ACCESS name, index
PROLOGUE \name, \index
    ldp x10, x11, [x9, #{stack} + 16]
    stp x10, x11, [sp, #-16]!
    ldp x10, x11, [x9, #{stack}]
    stp x10, x11, [sp, #-16]!
    ldr x2, [x9, #{width}]
    ldr x10, [x9, #{stride}]
.endm

.macro NEXT_ACCESS
4:  add x0, x0, x10
    subs x1, x1, #1
    b.ne 2b
    mov sp, x29
    RETURN
.endm

// Moves `x2` bytes with one instruction.
.macro SIZED one, two, four, eight
2:  cmp w2, #2
    b.eq 5f
    cmp w2, #4
    b.eq 6f
    b.hi 7f
    \one
    b 4f
5:  \two
    b 4f
6:  \four
    b 4f
7:  \eight
.endm

.macro LEAF name, index
PROLOGUE \name, \index
    nop
    RETURN
.endm

// Puts the generator's state in x10, its multiplier in x11, its increment in x12 and the stride in x13.
.macro GENERATOR
    ldr x10, [x9, #{seed}]
    movz x11, #0x7f2d
    movk x11, #0x4c95, lsl #16
    movk x11, #0xf42d, lsl #32
    movk x11, #0x5851, lsl #48
    mov x12, #1
    ldr x13, [x9, #{stride}]
.endm

FUNCTION enter, 0
    stp x29, x30, [sp, #-96]!
    stp x19, x20, [sp, #16]
    stp x21, x22, [sp, #32]
    stp x23, x24, [sp, #48]
    stp x25, x26, [sp, #64]
    stp x27, x28, [sp, #80]
    mov x9, x0
    ldp x19, x20, [x9]
    ldp x21, x22, [x9, #16]
    ldp x23, x24, [x9, #32]
    ldp x25, x26, [x9, #48]
    ldp x27, x28, [x9, #64]
    ldr x0, [x9, #{address}]
    ldr x1, [x9, #{count}]
    mov x29, xzr // ends every callchain here
    ldr x10, [x9, #{depth}]
    cbz x10, 2f
    bl .Lperfspec_frame1
    b 3f
2:  ldr x10, [x9, #{target}]
    blr x10
3:  ldp x19, x20, [sp, #16]
    ldp x21, x22, [sp, #32]
    ldp x23, x24, [sp, #48]
    ldp x25, x26, [sp, #64]
    ldp x27, x28, [sp, #80]
    ldp x29, x30, [sp], #96
    ret

FRAME frame1, 1, frame2
FRAME frame2, 2, frame3
FRAME frame3, 3, frame4
FRAME frame4, 4, frame5
FRAME frame5, 5, frame6
FRAME frame6, 6, frame7
FRAME frame7, 7, frame8
FRAME frame8, 8, frame1

ACCESS touch, 9
    mov w11, #1
2:  strb w11, [x0]
NEXT_ACCESS

ACCESS load, 10
SIZED "ldrb w11, [x0]", "ldrh w11, [x0]", "ldr w11, [x0]", "ldr x11, [x0]"
NEXT_ACCESS

ACCESS store, 11
SIZED "strb w2, [x0]", "strh w2, [x0]", "str w2, [x0]", "str x2, [x0]"
NEXT_ACCESS

PROLOGUE spin, 12
2:  subs x1, x1, #1
    b.ne 2b
    RETURN

// Each loaded word feeds the generator that picks the next address, so the loads depend on each
// other and defeat the prefetcher, whatever the region holds.
PROLOGUE chase, 13
    GENERATOR
2:  madd x10, x10, x11, x12
    umulh x14, x10, x13
    and x14, x14, #-8
    ldr x14, [x0, x14]
    add x10, x10, x14, lsl #2
    subs x1, x1, #1
    b.ne 2b
    str x10, [x9, #{seed}]
    RETURN

PROLOGUE syscall, 14
    ldp x8, x0, [x9, #{syscall}]
    ldp x1, x2, [x9, #{syscall} + 16]
    ldp x3, x4, [x9, #{syscall} + 32]
    ldr x5, [x9, #{syscall} + 48]
    svc #0
    str x0, [x9, #{syscall}]
    RETURN

LEAF alpha, 15
LEAF beta, 16
LEAF gamma, 17
LEAF delta, 18

// Each round has two branches. The first is taken if the generator's top byte is below the stride.
PROLOGUE zigzag, 19
    GENERATOR
2:  madd x10, x10, x11, x12
    cmp x13, x10, lsr #56
    b.hi 3f
    nop
3:  subs x1, x1, #1
    b.ne 2b
    str x10, [x9, #{seed}]
    RETURN
.org 20 * {size}, 0
.quad {end_mark}
.popsection

// spawn(flags, stack, parent_tid, child_tid, task). It runs from an anonymous page, the one kind
// that a forked child inherits mapped, with a `SpawnTable` behind it.
.pushsection .rodata.perfspec_spawn, "a", @progbits
.balign 8
.globl perfspec_spawn
.hidden perfspec_spawn
perfspec_spawn:
.Lperfspec_spawn:
    mov x6, x0
    mov x7, x4
    mov x4, x3 // `clone` takes the thread pointer before `child_tid`
    mov x3, xzr
    mov x8, #{clone}
    svc #0
    cbz x0, 2f
    ret
2:  adr x19, .Lperfspec_spawn + {table}
    tst x6, #{clone_vm}
    b.ne 5f
    ldr x20, [x19, #8]
    add x21, x19, #16
3:  ldp x0, x1, [x21]
    mov x8, #{mlock}
    svc #0
    cbz x0, 4f
    ldr x0, [x21]
    mov x2, #{populate}
    mov x8, #{madvise}
    svc #0
4:  add x21, x21, #16
    subs x20, x20, #1
    b.ne 3b
5:  mov x0, x7
    mov x29, xzr
    ldr x1, [x19]
    blr x1
.org {table}, 0
.popsection
