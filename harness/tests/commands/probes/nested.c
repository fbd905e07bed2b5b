/* A child process starts a thread, and the two take turns to call job() 10 times each. */
#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

void job(void)
{
	sched_yield();
}

static void *work(void *unused)
{
	for (int turn = 0; turn < 10; turn++)
		job();
	return unused;
}

int main(void)
{
	pthread_t thread;
	int status;

	if (fork() == 0)
		_exit(pthread_create(&thread, 0, work, 0) || work(0) || pthread_join(thread, 0));
	return wait(&status) < 0 || status != 0;
}
