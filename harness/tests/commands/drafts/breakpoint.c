/* Watches one of its variables, and then another. */
#include "events.h"

volatile long variables[2] __attribute__((aligned(4096)));

int main(void)
{
	struct perf_event_attr attr = {
		.size = 128, .type = PERF_TYPE_BREAKPOINT, .bp_type = HW_BREAKPOINT_W, .bp_len = 8,
		.bp_addr = (long)&variables[0], .exclude_kernel = 1, .exclude_hv = 1,
	};
	int event = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);

	variables[0] = 1;
	read_count(event);
	attr.bp_addr = (long)&variables[1];
	ioctl(event, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, &attr);
	variables[1] = 1;
	read_count(event);
	return 0;
}
