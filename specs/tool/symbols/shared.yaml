shared:
  lines: perf script -F addr,ip,sym,symoff,dso
  top: perf report -n --sort dso,symbol
  code: { size: 1 page, offset: 1 page, code: true, populate: true }
  # A program with one fault at a fixed address, in a function that the macro NAME names.
  one_fault: |
    #include <sys/mman.h>
    void NAME(volatile char *page) { *page = 1; }
    int main(void)
    {
            NAME(mmap((void *)0x300000000000, 4096, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0));
            return 0;
    }
