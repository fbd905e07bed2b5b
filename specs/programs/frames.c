/*
 * Builds call stacks of known shapes without frame pointers, so that only the unwind tables, the sampled registers and the
 * copy of the stack can show them. The argument names the shape.
 */

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#if defined(__aarch64__) && !defined(__clang__)
#pragma GCC target("branch-protection=standard")
#endif

/* A breakpoint watches this. */
volatile int cell;
volatile unsigned long sink;

/* The kernel ends its copy of a stack at the first page that is not in memory. */
void make_stack_resident(void)
{
	volatile char room[48 << 10];

	for (size_t at = 0; at < sizeof(room); at += 1024)
		room[at] = 0;
}

void write_cell(void)
{
	cell = 1;
}

/* On a slow machine, a short sleep can be over before the task has left the CPU. */
void doze(void)
{
	struct rusage before, after;

	getrusage(RUSAGE_SELF, &before);
	do {
		nanosleep(&(struct timespec){ .tv_nsec = 1000000 }, NULL);
		getrusage(RUSAGE_SELF, &after);
	} while (after.ru_nvcsw == before.ru_nvcsw);
}

/* This frame covers several pages of 4K. */
void large_frame(void (*then)(void))
{
	volatile char room[10000];

	room[0] = 1;
	then();
	sink = (unsigned long)room[0];
}

/* Only a register gives the size of this frame. */
void variable_frame(void (*then)(void))
{
	volatile char room[100 + (sink & 7)];

	room[0] = 1;
	large_frame(then);
	sink = (unsigned long)room[0];
}

void handler(int number)
{
	(void)number;
	variable_frame(write_cell);
}

void be_interrupted(void)
{
	signal(SIGUSR1, handler);
	raise(SIGUSR1);
}

void *in_thread(void *unused)
{
	make_stack_resident();
	variable_frame(write_cell);
	return unused;
}

unsigned long inner_turn(unsigned long number)
{
	volatile unsigned long room[2 + (number & 3)];

	room[0] = number;
	return room[0] * 3;
}

/* This saves registers, so that a tick can land in a prologue or an epilogue. */
unsigned long outer_turn(unsigned long number)
{
	return inner_turn(number) ^ inner_turn(number >> 3) ^ inner_turn(number >> 7);
}

void spin(void)
{
	clock_t end = clock() + CLOCKS_PER_SEC / 100;

	do {
		for (int turn = 0; turn < 50000; turn++)
			sink = outer_turn(sink + 1);
	} while (clock() < end);
}

int main(int count, char **arguments)
{
	const char *shape = count > 1 ? arguments[1] : "";
	pthread_t thread;

	make_stack_resident();
	if (!strcmp(shape, "calls"))
		variable_frame(write_cell);
	else if (!strcmp(shape, "sleep"))
		variable_frame(doze);
	else if (!strcmp(shape, "signal"))
		be_interrupted();
	else if (!strcmp(shape, "spin"))
		spin();
	else if (!strcmp(shape, "thread"))
		return pthread_create(&thread, NULL, in_thread, NULL) || pthread_join(thread, NULL);
	else
		return 2;
	return 0;
}
