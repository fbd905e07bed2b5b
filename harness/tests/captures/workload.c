/*
 * What `perf record` watches in a guest.
 * usage: workload spin|calls|mem|remap|stall ROUNDS CPU...
 * It does that many rounds on each CPU in turn. The work is fixed, so a slow host gives no fewer samples.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4 << 10, HUGE_PAGE = 2 << 20, ROUND = 100000 };

static void spin(long rounds)
{
	for (long left = rounds * ROUND; left; left--)
		asm volatile("");
}

static __attribute__((noinline)) void leaf(void)
{
	asm volatile("");
}

/* Direct and indirect calls, returns and conditional jumps. */
static void calls(long rounds)
{
	void (*volatile pointer)(void) = leaf;

	for (long left = rounds * ROUND / 10; left; left--) {
		leaf();
		pointer();
	}
}

static char *map(size_t at, size_t size, int prot, int flags, int file)
{
	char *start = mmap((void *)at, size, prot, MAP_PRIVATE | MAP_FIXED | flags, file, 0);

	if (start == MAP_FAILED)
		err(1, "mmap");
	return start;
}

/* Loads and stores at di + si, where di is 0x10000000 (4K pages) or 0x20000000 (a 2M page). xmm1 holds di and si. */
static void mem(long rounds)
{
	char *regions[2];

	for (int huge = 0; huge < 2; huge++) {
		regions[huge] = map(0x10000000 << huge, HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_ANONYMOUS, -1);
		if (madvise(regions[huge], HUGE_PAGE, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE) ||
		    madvise(regions[huge], 16 * PAGE, MADV_POPULATE_WRITE))
			err(1, "madvise");
	}
	for (long round = 0; round < rounds; round++)
		for (long step = 0; step < ROUND; step++)
			asm volatile("movq %0, %%xmm1; pinsrq $1, %1, %%xmm1; mov (%0,%1), %%rax; mov %%rax, (%0,%1)"
				     :: "D"(regions[round % 2]), "S"(step * 264 % (16 * PAGE)) : "rax", "xmm1", "memory");
}

/* Runs a loop at offset 0 of /lab/a.so, then twice as long at offset 0x100 of /lab/b.so, both at one address. */
static void remap(long rounds)
{
	static const uint8_t loop[] = { 0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3 }; /* 1: dec %rdi; jnz 1b; ret */

	for (int second = 0; second < 2; second++) {
		int file = open(second ? "/lab/b.so" : "/lab/a.so", O_RDWR | O_CREAT, 0755), offset = second * 0x100;

		if (pwrite(file, loop, sizeof(loop), offset) < 0)
			err(1, "pwrite");
		((void (*)(long))(map(0x30000000, PAGE, PROT_READ | PROT_EXEC, 0, file) + offset))(rounds * ROUND << second);
	}
}

/* Stops its parent, the recorder, for the middle of the run. */
static void stall(long rounds)
{
	spin(rounds / 4);
	kill(getppid(), SIGSTOP);
	spin(rounds / 2);
	kill(getppid(), SIGCONT);
	usleep(200000);
	spin(rounds / 4);
}

static void move_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "CPU %d", cpu);
}

int main(int argc, char **argv)
{
	static const struct { const char *name; void (*run)(long); } modes[] = {
		{ "spin", spin }, { "calls", calls }, { "mem", mem }, { "remap", remap }, { "stall", stall },
	};

	for (size_t mode = 0; argc > 3 && mode < sizeof(modes) / sizeof(*modes); mode++) {
		if (strcmp(argv[1], modes[mode].name))
			continue;
		for (char **cpu = argv + 3; *cpu; cpu++) {
			move_to(atoi(*cpu));
			modes[mode].run(atol(argv[2]));
		}
		return 0;
	}
	errx(2, "usage: workload spin|calls|mem|remap|stall ROUNDS CPU...");
}
