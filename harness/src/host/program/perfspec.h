/*
 * perfspec.h lets a C or C++ program that a spec runs set marks, note values and name its threads.
 *
 *	perfspec_mark("before");	sets a mark that the step's `marks` lists
 *	perfspec_note("pages", 16);	reports a value that `notes` lists; the spec reads it as pages.value
 *	perfspec_thread("worker");	gives the calling thread a name that `threads` lists
 *
 * Any thread may make any call, also more than once with one name.
 * Each call waits until perfspec has handled it. The calls use no library, so they cause no page fault between marks.
 * In a program that runs without perfspec, the calls do nothing.
 */
#ifndef PERFSPEC_H
#define PERFSPEC_H

#include <stdlib.h>

#define perfspec_mark(name) perfspec_send(PERFSPEC_VALUE, name, __builtin_strlen(name), 0)
#define perfspec_note(name, value) perfspec_send(PERFSPEC_VALUE, name, __builtin_strlen(name), (long)(value))
#define perfspec_thread(name) perfspec_send(PERFSPEC_THREAD, name, __builtin_strlen(name), 0)

enum { PERFSPEC_VALUE = -1, PERFSPEC_THREAD = -2 };

static int perfspec_socket = -1;

#if defined(__linux__) && defined(__x86_64__)

enum { PERFSPEC_READ = 0, PERFSPEC_CLOSE = 3, PERFSPEC_PIPE2 = 293, PERFSPEC_SENDMSG = 46 };
enum { PERFSPEC_GETPID = 39, PERFSPEC_GETTID = 186 };

static __inline__ __attribute__((always_inline)) long perfspec_call(long number, long first, long second, long third)
{
	__asm__ __volatile__("syscall" : "+a"(number) : "D"(first), "S"(second), "d"(third) : "rcx", "r11", "memory");
	return number;
}

#elif defined(__linux__) && defined(__aarch64__)

enum { PERFSPEC_READ = 63, PERFSPEC_CLOSE = 57, PERFSPEC_PIPE2 = 59, PERFSPEC_SENDMSG = 211 };
enum { PERFSPEC_GETPID = 172, PERFSPEC_GETTID = 178 };

static __inline__ __attribute__((always_inline)) long perfspec_call(long number, long first, long second, long third)
{
	register long x8 __asm__("x8") = number, x0 __asm__("x0") = first, x1 __asm__("x1") = second, x2 __asm__("x2") = third;

	__asm__ __volatile__("svc #0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
	return x0;
}

#else
#define PERFSPEC_DOES_NOTHING
#endif

#ifndef PERFSPEC_DOES_NOTHING

/* The message is the kind, the value and the name. perfspec replies through the attached pipe. */
static __attribute__((noinline, unused, aligned(1024))) void perfspec_send(long kind, const char *name, long length, long value)
{
	enum { INTERRUPTED = -4, NO_SIGNAL = 0x4000, CLOSE_ON_EXEC = 0x80000 };
	volatile long head[2], parts[4], rights[3], message[7];
	int ends[2] = { -1, -1 };

	if (perfspec_socket < 0 || perfspec_call(PERFSPEC_PIPE2, (long)ends, CLOSE_ON_EXEC, 0) != 0)
		return;
	if (kind == PERFSPEC_THREAD)
		value = perfspec_call(PERFSPEC_GETPID, 0, 0, 0) << 32 | perfspec_call(PERFSPEC_GETTID, 0, 0, 0);
	head[0] = kind, head[1] = value;
	parts[0] = (long)head, parts[1] = sizeof(head), parts[2] = (long)name, parts[3] = length;
	/* `rights` is a cmsghdr with SOL_SOCKET and SCM_RIGHTS, and `message` is a msghdr. */
	rights[0] = 20, rights[1] = 1L << 32 | 1, rights[2] = ends[1];
	message[0] = 0, message[1] = 0, message[2] = (long)parts, message[3] = 2;
	message[4] = (long)rights, message[5] = sizeof(rights), message[6] = 0;
	while (perfspec_call(PERFSPEC_SENDMSG, perfspec_socket, (long)message, NO_SIGNAL) == INTERRUPTED)
		continue;
	perfspec_call(PERFSPEC_CLOSE, ends[1], 0, 0);
	while (perfspec_call(PERFSPEC_READ, ends[0], (long)head, 1) == INTERRUPTED)
		continue;
	perfspec_call(PERFSPEC_CLOSE, ends[0], 0, 0);
}

#else

static __attribute__((unused)) void perfspec_send(long kind, const char *name, long length, long value)
{
	(void)kind, (void)name, (void)length, (void)value;
}

#endif

static __attribute__((constructor)) void perfspec_start(void)
{
	const char *number = getenv("PERFSPEC_SOCKET");

	if (number)
		perfspec_socket = atoi(number);
}

#endif
