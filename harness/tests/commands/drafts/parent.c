/* Samples the command that it is given, with a ring on each CPU, and counts its time. */
#include "events.h"

int main(int argc, char **argv)
{
	int clock = OPEN(0, -1, -1, CLOCK, .disabled = 1, .inherit = 1, .enable_on_exec = 1);

	for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++) {
		int faults = OPEN(0, cpu, -1, FAULTS, .disabled = 1, .inherit = 1, .enable_on_exec = 1, .sample_period = 1,
				  .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME, .mmap = 1,
				  .task = 1, .sample_id_all = 1);

		mmap(NULL, 17 * 4096, PROT_READ | PROT_WRITE, MAP_SHARED, faults, 0);
	}
	if (fork() == 0)
		_exit(execvp(argv[1], argv + 1));
	wait(NULL);
	read_count(clock);
	return 0;
}
