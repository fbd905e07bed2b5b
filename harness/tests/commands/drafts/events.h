/* What the small profilers of these tests share. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define OPEN(pid, cpu, group, ...) \
	syscall(SYS_perf_event_open, \
		&(struct perf_event_attr){ .size = 128, .exclude_kernel = 1, .exclude_hv = 1, __VA_ARGS__ }, pid, cpu, group, 0)
#define FAULTS .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_PAGE_FAULTS
#define CLOCK .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_TASK_CLOCK

static inline void read_count(int event)
{
	long long words[16];

	if (read(event, words, sizeof(words)) < 0)
		_exit(9);
}
