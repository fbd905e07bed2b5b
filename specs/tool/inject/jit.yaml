about: -j names each sample in compiled code by the function that the jitdump file had at its address at that time.

# The code is `nop`s, then a store to the argument and a return. Each is padded to 4 bytes.
per_arch:
  x86_64: { machine: EM_X86_64, nop: "0x90909090", store: "0x900107c6", return: "0x909090c3" }
  aarch64: { machine: EM_AARCH64, nop: "0xd503201f", store: "0x3900001f", return: "0xd65f03c0" }

recorder:
  run:
    - sh
    - -ec
    - |
      printenv SOURCE > program.c
      cc -O1 program.c -o program
      <perf> record --no-bpf-event -e minor-faults/name=faults/u -c 1 -k monotonic ./program
  env:
    SOURCE: |
      // Compiles three tiny functions at run time, describes them in a jitdump file, and has each of them take page faults.
      #include <elf.h>
      #include <fcntl.h>
      #include <stdint.h>
      #include <stdio.h>
      #include <stdlib.h>
      #include <string.h>
      #include <sys/mman.h>
      #include <time.h>
      #include <unistd.h>

      // PAGE is the largest size that a page can have.
      enum { PAGE = 65536, SIZE = 32, ANY = PROT_READ | PROT_WRITE | PROT_EXEC };

      static int dump;
      static char *heap;

      static uint64_t now(void)
      {
          struct timespec time;

          clock_gettime(CLOCK_MONOTONIC, &time);
          return time.tv_sec * 1000000000ULL + time.tv_nsec;
      }

      static void put(const void *bytes, size_t size)
      {
          if (write(dump, bytes, size) != (ssize_t)size)
              exit(1);
      }

      // The function stores to its argument, with an instruction that lies `offset` bytes after its start.
      static void compile(char *code, const char name[8], int offset)
      {
          static uint64_t index;
          struct {
              uint32_t type, size;
              uint64_t time;
              uint32_t pid, tid;
              uint64_t vma, address, code_size, index;
          } load = { 0, sizeof(load) + 8 + SIZE, now(), getpid(), getpid(), (uintptr_t)code, (uintptr_t)code, SIZE, index++ };

          for (int at = 0; at < SIZE; at += 4)
              *(uint32_t *)(code + at) = at < offset ? ${arch.nop} : at == offset ? ${arch.store} : ${arch.return};
          __builtin___clear_cache(code, code + SIZE);
          put(&load, sizeof(load));
          put(name, 8);
          put(code, SIZE);
      }

      static void run(char *code, int pages)
      {
          for (; pages > 0; pages--, heap += PAGE)
              ((void (*)(char *))code)(heap);
      }

      int main(void)
      {
          struct {
              uint32_t magic, version, size, machine, reserved, pid;
              uint64_t time, flags;
          } header = { 0x4a695444, 1, sizeof(header), ${arch.machine}, 0, getpid(), now(), 0 };
          char path[PAGE], *code = mmap(NULL, PAGE, ANY, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

          heap = mmap(NULL, 32 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
          madvise(heap, 32 * PAGE, MADV_NOHUGEPAGE);
          snprintf(path, sizeof(path), "%s/jit-%d.dump", getenv("TMPDIR"), getpid());
          dump = open(path, O_RDWR | O_CREAT | O_EXCL, 0600);
          put(&header, sizeof(header));
          // perf inject finds the file by this mapping.
          if (mmap(NULL, PAGE, PROT_READ | PROT_EXEC, MAP_PRIVATE, dump, 0) == MAP_FAILED)
              return 1;

          compile(code, "jit_one", 4);
          compile(code + 64, "jit_two", 8);
          run(code, 3);
          run(code + 64, 5);
          compile(code, "jit_new", 12);
          run(code, 7);
          // This reports the anonymous mapping again, which must not hide the functions.
          mprotect(code, PAGE, PROT_READ | PROT_EXEC);
          run(code + 64, 1);
          return 0;
      }
readers:
  # The case skips without a compiler.
  compiler: cc --version
  rewrite: perf inject -j -i perf.data -o jit.data
  lines: sh -c '<perf> script -i jit.data -F ip,sym,symoff,dso | grep " jit_"'
  top: sh -c '<perf> report -i jit.data --stdio -F sample,sym -s sample,sym | grep " jit_"'

expect:
  - printed: lines
    sequence:
      - { line: "* jit_one+0x4 (*/jitted-*-0.so)", times: 3 }
      - { line: "* jit_two+0x8 (*/jitted-*-1.so)", times: 5 }
      - { line: "* jit_new+0xc (*/jitted-*-2.so)", times: 7 }
      - { line: "* jit_two+0x8 (*/jitted-*-1.so)" }
  - printed: top
    sequence: [line: "7 * jit_new*", line: "6 * jit_two*", line: "3 * jit_one*"]
