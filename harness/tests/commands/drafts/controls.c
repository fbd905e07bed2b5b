/* Uses a group, a shared ring, a signal and several ioctls, and makes one open that must fail. */
#include "events.h"

int main(void)
{
	unsigned long long period = 3;
	int leader = OPEN(0, -1, -1, FAULTS, .disabled = 1, .sample_period = 1, .sample_type = PERF_SAMPLE_IDENTIFIER);
	int sibling = OPEN(0, -1, leader, .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_PAGE_FAULTS_MIN,
			   .sample_period = 2, .sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ADDR);

	mmap(NULL, 5 * 4096, PROT_READ | PROT_WRITE, MAP_SHARED, leader, 0);
	ioctl(sibling, PERF_EVENT_IOC_SET_OUTPUT, leader);
	signal(SIGUSR1, SIG_IGN);
	fcntl(leader, F_SETFL, O_ASYNC);
	fcntl(leader, F_SETSIG, SIGUSR1);
	ioctl(sibling, PERF_EVENT_IOC_PERIOD, &period);
	ioctl(leader, PERF_EVENT_IOC_SET_FILTER, "a: b");
	ioctl(leader, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
	prctl(PR_TASK_PERF_EVENTS_DISABLE);
	OPEN(0, -1, leader, CLOCK, .pinned = 1);
	read_count(OPEN(0, -1, -1, FAULTS, .read_format = PERF_FORMAT_GROUP));
	return 0;
}
