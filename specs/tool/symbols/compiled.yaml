about: perf names the functions and variables of a real program, whether its symbols are in it or in a debug file.

# `store` is code that stores to its argument and returns, and `code` is the same as a number. `page` is the largest page.
per_arch:
  x86_64:
    { store: "movb $1, (%rdi); ret", code: "0xc30107c6", length: 4, first: "ilen: 3 insn: c6 07 01", page: 4096,
      flags: -fcf-protection=none }
  aarch64:
    { store: "strb wzr, [x0]; ret", code: "0xd65f03c03900001f", length: 8, first: "ilen: 0", page: 65536,
      flags: -mbranch-protection=none }

matrix:
  link:
    pie: { flags: -fPIE -pie }
    fixed: { flags: -fno-PIE -no-pie }

known_bug:
  bug: perf-pie-has-no-source-lines
  cases: { link: pie }
  replaces: [source_lines]
  expect:
    - { printed: { by: source, line: "program[*]" }, count: ">= 2" }

recorder:
  run:
    - sh
    - -ec
    - |
      printenv SOURCE > program.c
      cc -O1 -g -fno-inline ${arch.flags} -Wl,-z,now ${link.flags} -Wl,--build-id program.c -o program
      <perf> record --no-bpf-event -e page-faults/name=faults/u -c 1 -d -k monotonic ./program
  env:
    SOURCE: |
      #include <sys/mman.h>
      #include <sys/wait.h>
      #include <time.h>
      #include <unistd.h>
      enum { PAGE = ${arch.page} };
      volatile char filled[3 * PAGE + 8] __attribute__((aligned(PAGE))) = { 1 };
      volatile char zeroed[16] __attribute__((aligned(256)));
      void in_data(void) { filled[PAGE + 1] = 1; }
      static void in_bss(void) { zeroed[2] = 1; }
      void in_label(char *);
      /* A label has neither a type nor a size. in_ifunc comes right after it, and not_loaded must hide neither. */
      asm(".text; in_label: ${arch.store}\n"
          ".type in_ifunc, @gnu_indirect_function; in_ifunc: ${arch.store}; .size in_ifunc, ${arch.length}\n"
          ".section .unloaded, \"\"; .type not_loaded, @object; not_loaded: .skip 65536; .size not_loaded, 65536\n"
          ".text");
      /* Runs the same code in the given page. */
      static void run_in(void *page, char *target)
      {
              *(volatile long *)page = ${arch.code};
              __builtin___clear_cache(page, (char *)page + 8);
              mprotect(page, PAGE, PROT_READ | PROT_WRITE | PROT_EXEC);
              ((void (*)(char *))page)(target);
      }
      /* The stubs that call the C library lie below this function. Once their page is dropped, the next stub faults. */
      extern char __executable_start[];
      __attribute__((aligned(PAGE))) void through_stubs(void)
      {
              long below = (char *)through_stubs - __executable_start;

              madvise(__executable_start, below, MADV_DONTNEED), getppid();
              madvise(__executable_start, below, MADV_DONTNEED), getuid();
              madvise(__executable_start, below, MADV_DONTNEED), getgid();
      }
      int main(void)
      {
              char *fresh = (char *)0x300000000000;

              mmap(fresh, 1 << 18, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
              madvise(fresh, 1 << 18, MADV_NOHUGEPAGE);
              in_data(), in_label(fresh), ((void (*)(char *))((char *)in_label + ${arch.length}))(fresh + 0x10000);
              run_in((void *)((long)sbrk(3 * PAGE) + PAGE & -PAGE), fresh + 0x20000);
              time(0);
              through_stubs();
              /* The kernel has already written to the first page of .bss, so only a child faults there. */
              if (fork() == 0)
                      in_bss(), _exit(0);
              wait(0);
              return 0;
      }
readers:
  # The case skips without these programs.
  compiler: cc --version
  copier: objcopy --version
  whole: perf script -F addr,ip,sym,symoff,dso
  whole_top: perf report -n --sort dso,symbol
  source: perf script -F ip,sym,srcline --symbols in_data,in_bss
  bytes: perf script -F ip,sym,insn,insnlen --symbols in_label
  purge: perf buildid-cache --purge-all
  split: >-
    sh -ec 'objcopy --only-keep-debug program program.debug;
    objcopy --strip-all --add-gnu-debuglink=program.debug program'
  linked: perf script -F addr,ip,sym,symoff,dso
  linked_top: perf report -n --sort dso,symbol
  lose: rm program.debug
  stripped: perf script -F addr,ip,sym,dso

expect:
  - printed: { by: [whole, linked], symbol: "in_*", dso: "*/program", addr_symbol: { not: "in_*" } }
    each: by
    groups: 2
    sequence:
      - { symbol: in_data, addr_symbol: filled, addr_symbol_offset: $arch.page + 1 }
      - { symbol: in_label, symbol_offset: 0 }
      - { symbol: in_ifunc, symbol_offset: 0 }
      - { symbol: in_bss, addr_symbol: zeroed, addr_symbol_offset: 2 }
  - printed: { by: [whole_top, linked_top], symbol: [in_data, in_label, in_ifunc, in_bss] }
    count: 8
    all: { dso: "*program" }
  # A stub has no symbol of its own, and is named after the function that it calls.
  - printed: { by: [whole, linked], symbol: "get*@plt", dso: "*/program" }
    each: by
    groups: 2
    sequence: [symbol: getppid@plt, symbol: getuid@plt, symbol: getgid@plt]
  # Code in the heap counts as a JIT compiler's.
  - { printed: { by: whole, addr: 0x300000020000 }, is: { dso: "/tmp/perf-*.map" } }
  - { printed: { by: whole, dso: "[vdso]" }, any: { symbol: ["*time", "*getrandom"] } } # the C library may get there first
  - printed: { by: source, line: "program.c:*" }
    name: source_lines
    first: { line: "program.c:8" }
    last: { line: "program.c:9" }
  - { printed: bytes, last: { line: "* in_label ${arch.first}" } }
  - { printed: { by: stripped, addr: 0x300000000000 }, is: { symbol: "[unknown]", dso: "*/program" } }
