about: perf unwinds code without frame pointers, across files, threads, forks and execs.

matrix:
  how:
    option: { link: -fPIE -pie, options: "--call-graph dwarf,256 -e page-faults/name=faults/u" }
    term: { link: -fno-PIE -no-pie, options: "-e page-faults/name=faults,call-graph=dwarf,stack-size=256/u" }

# Without source lines, perf finds no inlined functions either.
known_bug:
  bug: perf-pie-has-no-source-lines
  cases: { how: option }
  expect:
    - printed: { by: inlined, addr: 0x300000020000 }
      is: { callchain_symbols: { starts_with: [leaf, host, main] } }

# With these small copies of the stack, a ring holds all the samples.
recorder:
  run:
    - sh
    - -ec
    - |
      printenv PROGRAM > program.c
      printenv LIBRARY > library.c
      flags='-O1 -g -fomit-frame-pointer -fno-optimize-sibling-calls -fasynchronous-unwind-tables -pthread'
      cc $$flags -shared -fPIC -Wl,-Ttext-segment=0x30000 library.c -o library.so
      cc $$flags ${how.link} program.c "$$PWD/library.so" -Wl,-z,now -o program
      # perf keeps the mappings from before an exec, so some versions misplace a file that is then mapped again.
      cp program copy
      <perf> record --no-bpf-event ${how.options} -c 1 -d -k monotonic -N ./program
  env:
    LIBRARY: |
      void through_library(void (*callback)(void))
      {
              callback();
      }
    PROGRAM: |
      #include <pthread.h>
      #include <sys/mman.h>
      #include <sys/wait.h>
      #include <unistd.h>
      #define CALLED __attribute__((noinline))
      void through_library(void (*callback)(void));
      static volatile char *next = (char *)0x300000000000;
      CALLED void leaf(void) { *next = 1; next += 65536; } /* the largest page */
      CALLED void middle(void) { leaf(); }
      static inline __attribute__((always_inline)) void folded_in(void) { leaf(); }
      CALLED void host(void) { folded_in(); }
      CALLED void *in_thread(void *unused) { middle(); return unused; }
      CALLED void in_child(void) { middle(); }
      CALLED __attribute__((noreturn)) void never_returns(void) { leaf(); _exit(0); }
      /* The call is the last instruction, so its return address belongs to the next function. */
      CALLED void ends_with_call(void) { never_returns(); }
      int main(int argc, char **argv)
      {
              pthread_t thread;

              mmap((void *)next, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
              madvise((void *)next, 1 << 20, MADV_NOHUGEPAGE);
              if (argc > 1)
                      ends_with_call();
              middle();
              through_library(middle);
              host();
              pthread_create(&thread, 0, in_thread, 0);
              pthread_join(thread, 0);
              if (fork() == 0)
                      in_child(), _exit(0);
              wait(0);
              return execl("copy", argv[0], "again", (char *)0);
      }
readers:
  # The case skips without a compiler.
  compiler: cc --version
  lines: perf script -F addr,ip,sym,dso --no-inline --symbols leaf
  inlined: perf script -F addr,ip,sym,dso --inline --symbols leaf
  two: perf script -F addr,ip,sym --no-inline --symbols leaf --max-stack 2
  callees: perf report -n --no-children --no-inline --sort symbol -g folded,0,callee,count --symbols leaf
  callers: perf report -n --no-children --no-inline --sort symbol -g folded,0,caller,count --symbols leaf
  merged: perf report -n --no-children --no-inline --sort srcfile,symbol -g folded,0,callee,count --symbols leaf

definitions:
  - &region 0x300000000000..0x300000100000

expect:
  - printed: { by: lines, addr: *region }
    sequence:
      - { callchain_symbols: { starts_with: [leaf, middle, main] } }
      - callchain_symbols: { starts_with: [leaf, middle, through_library, main] }
        callchain_dsos: { starts_with: ["*/program", "*/program", "*/library.so", "*/program"] }
      - { callchain_symbols: { starts_with: [leaf, host, main] } }
      - { callchain_symbols: { starts_with: [leaf, middle, in_thread] } }
      - { callchain_symbols: { starts_with: [leaf, middle, in_child, main] } }
      - { callchain_symbols: { starts_with: [leaf, never_returns, ends_with_call, main] } }
  - printed: { by: inlined, addr: 0x300000020000 }
    is: { callchain_symbols: { starts_with: [leaf, folded_in, host, main] } }
  - printed: { by: two, addr: *region }
    count: 6
    all: { callchain_symbols.length: 2, symbol: leaf }
  - printed: { by: callees, folded: true, callchain_symbols: { starts_with: [leaf, middle, through_library, main] } }
    is: { samples: 1 }
  - printed: { by: callers, folded: true, callchain_symbols: { ends_with: [main, through_library, middle, leaf] } }
    is: { samples: 1 }
  - printed: { by: callers, folded: true, callchain_symbols: { ends_with: [ends_with_call, never_returns, leaf] } }
    is: { samples: 1 }
  # In the child, leaf faults at two addresses. Their rows become one, which keeps the callchains of both.
  - { printed: { by: callees, folded: true }, name: chains }
  - { printed: { by: merged, folded: true }, sum: { samples: chains.sum.samples } }
