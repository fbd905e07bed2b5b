/* The least that any harness must do for a case: start a process, open an event, map its ring and take one sample. */
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns whether the ring got a sample. */
static int one_case(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof attr,
		.config = PERF_COUNT_SW_PAGE_FAULTS_MIN,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_ADDR,
		.exclude_kernel = 1,
	};
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	int event = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	volatile struct perf_event_mmap_page *ring = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_SHARED, event, 0);
	volatile char *fresh = mmap(NULL, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (ring == MAP_FAILED || fresh == MAP_FAILED)
		return 0;
	*fresh = 1;
	return ring->data_head > 0;
}

/* The argument is the number of cases. */
int main(int argc, char **argv)
{
	for (int left = argc > 1 ? atoi(argv[1]) : 1; left > 0; left--) {
		int status;
		pid_t child = fork();

		if (child == 0)
			_exit(!one_case());
		if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) {
			fputs("a case got no sample\n", stderr);
			return 1;
		}
	}
	return 0;
}
