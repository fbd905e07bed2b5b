// The built-in functions, in the order of `code::NAMES`. All but `enter` take the `Call` block in
// rax and keep a frame pointer. They leave bx, cx and r8 to r15 alone, so those hold known values.

.pushsection .text.perfspec_functions, "ax", @progbits
.balign 4096

.macro SYMBOL name
.globl \name
.hidden \name
.type \name, @function
.size \name, {size}
\name:
.endm

.macro FUNCTION name, index
.org \index * {size}, 0xcc
SYMBOL \name
.Lperfspec_\name:
    push rbp
.endm

.macro FRAME name, index, next
FUNCTION \name, \index
    mov rbp, rsp
    dec qword ptr [rax + {depth}]
    jz 2f
    call .Lperfspec_\next
    leave
    ret
2:  call [rax + {target}]
    leave
    ret
.endm

.macro ACCESS name, index
FUNCTION \name, \index
    mov rbp, rsp
    push qword ptr [rax + {stack} + 24]
    push qword ptr [rax + {stack} + 16]
    push qword ptr [rax + {stack} + 8]
    push qword ptr [rax + {stack}]
    mov rdx, [rax + {width}]
.endm

.macro NEXT_ACCESS
4:  add rdi, [rax + {stride}]
    dec rsi
    jnz 2b
    leave
    ret
.endm

// Moves `rdx` bytes with one instruction.
.macro SIZED one, two, four, eight
2:  cmp edx, 2
    je 5f
    cmp edx, 4
    je 6f
    ja 7f
    \one
    jmp 4f
5:  \two
    jmp 4f
6:  \four
    jmp 4f
7:  \eight
.endm

.macro LEAF name, index
FUNCTION \name, \index
    mov rbp, rsp
    nop
    pop rbp
    ret
.endm

FUNCTION enter, 0
    push rbx
    push r12
    push r13
    push r14
    push r15
    mov rax, rdi
    mov rbx, [rax]
    mov rcx, [rax + 8]
    mov r8, [rax + 16]
    mov r9, [rax + 24]
    mov r10, [rax + 32]
    mov r11, [rax + 40]
    mov r12, [rax + 48]
    mov r13, [rax + 56]
    mov r14, [rax + 64]
    mov r15, [rax + 72]
    mov rdi, [rax + {address}]
    mov rsi, [rax + {count}]
    xor ebp, ebp // ends every callchain here
    cmp qword ptr [rax + {depth}], 0
    je 2f
    call .Lperfspec_frame1
    jmp 3f
2:  call [rax + {target}]
3:  pop r15
    pop r14
    pop r13
    pop r12
    pop rbx
    pop rbp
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
2:  mov byte ptr [rdi], 1
NEXT_ACCESS

ACCESS load, 10
SIZED "cmp byte ptr [rdi], dl", "cmp word ptr [rdi], dx", "cmp dword ptr [rdi], edx", "cmp qword ptr [rdi], rdx"
NEXT_ACCESS

ACCESS store, 11
SIZED "mov [rdi], dl", "mov [rdi], dx", "mov [rdi], edx", "mov [rdi], rdx"
NEXT_ACCESS

FUNCTION spin, 12
    mov rbp, rsp
2:  dec rsi
    jnz 2b
    pop rbp
    ret

// Each loaded word feeds the generator that picks the next address, so the loads depend on each
// other and defeat the prefetcher, whatever the region holds.
FUNCTION chase, 13
    mov rbp, rsp
    mov r8, rax
    mov r9, [rax + {seed}]
    mov r10, [rax + {stride}]
    movabs r11, 6364136223846793005
2:  imul r9, r11
    inc r9
    mov rax, r9
    mul r10
    and rdx, -8
    mov rcx, [rdi + rdx]
    lea r9, [r9 + 4 * rcx]
    dec rsi
    jnz 2b
    mov rax, r8
    mov [rax + {seed}], r9
    pop rbp
    ret

FUNCTION syscall, 14
    mov rbp, rsp
    push rax
    mov rdi, [rax + {syscall} + 8]
    mov rsi, [rax + {syscall} + 16]
    mov rdx, [rax + {syscall} + 24]
    mov r10, [rax + {syscall} + 32]
    mov r8, [rax + {syscall} + 40]
    mov r9, [rax + {syscall} + 48]
    mov rax, [rax + {syscall}]
    syscall
    pop rcx
    mov [rcx + {syscall}], rax
    mov rax, rcx
    pop rbp
    ret

LEAF alpha, 15
LEAF beta, 16
LEAF gamma, 17
LEAF delta, 18

// Each round has two branches. The first is taken if the generator's top byte is below the stride.
FUNCTION zigzag, 19
    mov rbp, rsp
    mov r9, [rax + {seed}]
    movabs r11, 6364136223846793005
2:  imul r9, r11
    inc r9
    mov rdx, r9
    shr rdx, 56
    cmp rdx, [rax + {stride}]
    jb 3f
    nop
3:  dec rsi
    jnz 2b
    mov [rax + {seed}], r9
    pop rbp
    ret
.org 20 * {size}, 0xcc
.quad {end_mark}
.popsection

// spawn(flags, stack, parent_tid, child_tid, task). It runs from an anonymous page, the one kind
// that a forked child inherits mapped, with a `SpawnTable` behind it.
.pushsection .rodata.perfspec_spawn, "a", @progbits
.globl perfspec_spawn
.hidden perfspec_spawn
perfspec_spawn:
.Lperfspec_spawn:
    mov r10, rcx
    mov eax, {clone}
    syscall
    test rax, rax
    jz 2f
    ret
2:  lea r12, [rip + .Lperfspec_spawn + {table}]
    test edi, {clone_vm}
    jnz 5f
    mov r13, [r12 + 8]
    lea r14, [r12 + 16]
3:  mov rdi, [r14]
    mov rsi, [r14 + 8]
    mov eax, {mlock}
    syscall
    test rax, rax
    jz 4f
    mov edx, {populate}
    mov eax, {madvise}
    syscall
4:  add r14, 16
    dec r13
    jnz 3b
5:  mov rdi, r8
    xor ebp, ebp
    call [r12]
.org {table}, 0xcc
.popsection
