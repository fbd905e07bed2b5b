/*
 * perfspec.h lets a C or C++ program that a spec runs set marks and note values.
 *
 *	perfspec_mark("before");	sets a mark that the step's `marks` lists
 *	perfspec_note("pages", 16);	reports a value that `notes` lists; the spec reads it as pages.value
 *
 * Each call waits until perfspec has handled it. The calls use no library, so they cause no page fault between marks.
 * In a program that runs without perfspec, the calls do nothing.
 */
#ifndef PERFSPEC_H
#define PERFSPEC_H

#include <stdlib.h>

#define perfspec_mark(name) perfspec_send(name, __builtin_strlen(name), 0)
#define perfspec_note(name, value) perfspec_send(name, __builtin_strlen(name), (long)(value))

static int perfspec_socket = -1;

#if defined(__linux__) && defined(__x86_64__)

static __inline__ __attribute__((always_inline)) long perfspec_call(long number, long first, long second, long third)
{
	__asm__ __volatile__("syscall" : "+a"(number) : "D"(first), "S"(second), "d"(third) : "rcx", "r11", "memory");
	return number;
}

/* The message is eight bytes of 0xff, the value and the name. perfspec replies by closing the attached pipe. */
static __attribute__((noinline, unused, aligned(1024))) void perfspec_send(const char *name, long length, long value)
{
	enum { CALL_READ = 0, CALL_CLOSE = 3, CALL_PIPE = 22, CALL_SENDMSG = 46, INTERRUPTED = -4, NO_SIGNAL = 0x4000 };
	volatile long head[2], parts[4], rights[3], message[7];
	int ends[2] = { -1, -1 };

	if (perfspec_socket < 0 || perfspec_call(CALL_PIPE, (long)ends, 0, 0) != 0)
		return;
	head[0] = -1, head[1] = value;
	parts[0] = (long)head, parts[1] = sizeof(head), parts[2] = (long)name, parts[3] = length;
	/* `rights` is a cmsghdr with SOL_SOCKET and SCM_RIGHTS, and `message` is a msghdr. */
	rights[0] = 20, rights[1] = 1L << 32 | 1, rights[2] = ends[1];
	message[0] = 0, message[1] = 0, message[2] = (long)parts, message[3] = 2;
	message[4] = (long)rights, message[5] = sizeof(rights), message[6] = 0;
	while (perfspec_call(CALL_SENDMSG, perfspec_socket, (long)message, NO_SIGNAL) == INTERRUPTED)
		continue;
	perfspec_call(CALL_CLOSE, ends[1], 0, 0);
	while (perfspec_call(CALL_READ, ends[0], (long)head, 1) == INTERRUPTED)
		continue;
	perfspec_call(CALL_CLOSE, ends[0], 0, 0);
}

#else

static __attribute__((unused)) void perfspec_send(const char *name, long length, long value)
{
	(void)name, (void)length, (void)value;
}

#endif

static __attribute__((constructor)) void perfspec_start(void)
{
	const char *number = getenv("PERFSPEC_SOCKET");

	if (number)
		perfspec_socket = atoi(number);
}

#endif
