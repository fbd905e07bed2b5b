/* In round N of 3, touches N pages between its marks and one after them. Then sets a mark 5,000 times. */
#include <perfspec.h>
#include <sys/mman.h>
#include <unistd.h>

int main(void)
{
	long page = sysconf(_SC_PAGESIZE);
	volatile char *next = mmap(0, 16 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise((void *)next, 16 * page, MADV_NOHUGEPAGE);
	perfspec_note("round", 0);
	for (int round = 1; round <= 3; round++) {
		perfspec_mark("before");
		for (int turn = 0; turn < round; turn++, next += page)
			*next = 1;
		perfspec_note("round", round);
		perfspec_mark("inside");
		perfspec_mark("after");
		*next = 1;
		next += page;
	}
	for (int turn = 0; turn < 5000; turn++)
		perfspec_mark("tick");
	return 0;
}
