/*
 * Calls job() 10 times in each of four threads, 3 times in a child process, and once before and once after them all.
 * With the argument "nobody" it first gives up its privilege. With any other it executes itself again, and with "bare"
 * it passes on no environment.
 */
#include <perfspec.h>
#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

volatile int done;

void job(void)
{
	done = 1;
}

static void jobs(int count)
{
	for (int turn = 0; turn < count; turn++) {
		job();
		sched_yield();
	}
}

static void *work(void *name)
{
	perfspec_thread((const char *)name);
	perfspec_mark("before");
	jobs(10);
	perfspec_mark("after");
	return 0;
}

int main(int count, char **arguments)
{
	pthread_t threads[4];
	int status;

	if (count > 1 && strcmp(arguments[1], "nobody") == 0)
		status = setuid(65534);
	else if (count > 1)
		return execle(arguments[0], "crew", (char *)0, strcmp(arguments[1], "bare") ? __environ : 0);
	jobs(1);
	for (int index = 0; index < 4; index++)
		if (pthread_create(&threads[index], 0, work, index ? "worker" : "foreman"))
			return 1;
	for (int index = 0; index < 4; index++)
		pthread_join(threads[index], 0);
	if (chdir("/") != 0)
		return 1;
	if (fork() == 0) {
		perfspec_thread("child");
		jobs(3);
		_exit(0);
	}
	if (wait(&status) < 0 || status != 0)
		return 1;
	jobs(1);
	return 0;
}
