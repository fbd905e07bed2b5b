/* Measures itself in a loop, through a duplicated descriptor, after trying out the kernel. */
#include "events.h"

int main(void)
{
	close(OPEN(0, -1, -1, CLOCK));
	int first = OPEN(0, -1, -1, FAULTS, .disabled = 1), faults = dup(first);

	close(first);
	for (int turn = 0; turn < 1000; turn++) {
		ioctl(faults, PERF_EVENT_IOC_RESET, 0);
		ioctl(faults, PERF_EVENT_IOC_ENABLE, 0);
		ioctl(faults, PERF_EVENT_IOC_DISABLE, 0);
		read_count(faults);
	}
	return close(faults);
}
