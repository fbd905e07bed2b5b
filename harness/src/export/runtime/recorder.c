/* ---- Running the workload. ---- */

static int area_fd;

static void clean_up(void)
{
	if (workload > 0 && kill(-workload, SIGKILL) + kill(workload, SIGKILL) > -2)
		waitpid(workload, NULL, 0);
	workload = 0;
	for_each_descriptor(open) {
		close(open->fd);
		if (open->ring && open->ring->control)
			munmap((void *)open->ring->control, (1 + events[open->event].pages) * PAGE);
	}
	descriptor_count = 0;
#ifdef WITH_CHANGES
	undo_changes();
#endif
}

static void on_interrupt(int number)
{
	exit(128 + number);
}

/* Makes the shared block. In a workload, it runs the steps and does not return. */
static void start(char **arguments, const void *variables, size_t size)
{
	size_t area_size = (sizeof(*shared) + size + PAGE - 1) & -PAGE;
	struct rlimit files;

	if (arguments[1] && !strcmp(arguments[1], WORKLOAD_FLAG))
		become_workload(atol(arguments[2]), area_size);
	area_fd = syscall(SYS_memfd_create, "perfspec", 1 /* MFD_CLOEXEC */);
	need(ftruncate(area_fd, area_size) == 0);
	map_area(area_fd, area_size);
	memcpy(shared + 1, variables, size);
	for (int task = 0; task < TASK_COUNT; task++)
		shared->tasks[task].tid = NOTHING;
	getrlimit(RLIMIT_NOFILE, &files);
	files.rlim_cur = files.rlim_max;
	setrlimit(RLIMIT_NOFILE, &files);
	/* An rseq area is written after a fork, and a late binding at a function's first call. Both would be faults. */
	setenv("GLIBC_TUNABLES", "glibc.pthread.rseq=0", true);
	setenv("LD_BIND_NOW", "1", true);
	atexit(&clean_up);
	signal(SIGINT, &on_interrupt);
	signal(SIGTERM, &on_interrupt);
	signal(SIGHUP, &on_interrupt);
	signal(SIGPIPE, &on_interrupt);
}

static int start_workload(void)
{
	int ends[2];

	need(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0);
	need((workload = fork()) >= 0);
	if (workload == 0) {
		int area = fcntl(area_fd, F_DUPFD_CLOEXEC, 10), socket = fcntl(ends[1], F_DUPFD_CLOEXEC, 10);
		int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);

		shared->tasks[TASK_main].tid = shared->tasks[TASK_main].pid = getpid();
		dup2(nowhere, STDIN_FILENO), dup2(nowhere, STDOUT_FILENO), dup2(area, AREA_FD), dup2(socket, SOCKET_FD);
		setpgid(0, 0);
		personality(ADDR_NO_RANDOMIZE);
		execl("/proc/self/exe", "/proc/self/exe", WORKLOAD_FLAG, "0", NULL);
		_exit(127);
	}
	close(ends[1]);
	return ends[0];
}

static bool is_older_than(int major, int minor)
{
	struct utsname machine;
	int own_major = 0, own_minor = 0;

	uname(&machine);
	sscanf(machine.release, "%d.%d", &own_major, &own_minor);
	return own_major < major || (own_major == major && own_minor < minor);
}

static void stop_at(int step, int error, const char *what)
{
	stop_reason = text_of("`%s` on line %d of the spec %s%s", steps[step].key, steps[step].line, what, error ? strerror(error) : "");
#ifndef WITH_DROPPED_PRIVILEGE
	if ((error == EACCES || error == EPERM) && geteuid() != 0)
		give_up(EXIT_SKIP, "%s; run it as root", stop_reason);
#endif
#ifdef WITH_SINCE
	if (error && is_older_than(SINCE))
		give_up(EXIT_SKIP, "%s; it needs Linux %d.%d", stop_reason, SINCE);
#endif
}

static void explain_stop(void)
{
	for_each_entry(entry) {
		if (entry->kind == LOG_WRONG_RESULT && is_error(entry->result))
			stop_at(entry->step, -entry->result, "failed, and not as the spec says: ");
		else if (entry->kind == LOG_WRONG_RESULT)
			stop_at(entry->step, 0, "succeeded, and should have failed");
		else if (entry->kind == LOG_WRONG_END)
			stop_at(entry->step, 0, text_of("saw a task end with the wait status %#lx", entry->result));
		else if (entry->kind == LOG_CRASH)
			stop_at(entry->step, 0, text_of("crashed with signal %ld", entry->result));
	}
}

/* A task is marked as asleep a moment before it leaves its CPU. Its `syscall` file says `running` until it has left. */
static bool is_runnable(int tid)
{
	char *state = strrchr(file_text(text_of("/proc/%d/stat", tid)), ')');

	return state && (strchr("RD", state[2]) || !strncmp(file_text(text_of("/proc/%d/syscall", tid)), "running", 7));
}

static double seconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

/* Logs a program's mark or note, as a step would have. */
static void take_report(const char *name, long value)
{
	const int *clocks = LIST_OF(MARK_CLOCKS);
	struct timespec times[8];
	int step = 0, count = 0;

	while (step < STEP_COUNT && (!steps[step].name || strcmp(steps[step].name, name)))
		step++;
	if (step == STEP_COUNT)
		give_up(EXIT_TROUBLE, "the program reported a name that the spec does not list");
	for (; clocks[count] != NONE; count++)
		clock_gettime(clocks[count], &times[count]);
	if (steps[step].result == RESULT_MARK)
		set_mark(step);
	for (int event = 0; steps[step].result == RESULT_MARK && event < EVENT_COUNT; event++)
		read_event(event, READS, steps[step].name);
	log_entry(LOG_CALL, step, TASK_main, 0, value, times, count * sizeof(times[0]));
}

/* Does what a task asks. It gives the request, or NONE once no task is left. */
static int serve(int socket, double deadline)
{
	union { struct message message; long report[128]; } got = { .report = { 0 } };
	struct message *message = &got.message;
	struct iovec bytes = { &got, sizeof(got) - 1 };
	u64 rights[3] = { 0, 0, NONE };
	struct msghdr header = { .msg_iov = &bytes, .msg_iovlen = 1, .msg_control = rights, .msg_controllen = sizeof(rights) };
	int error;

	(void)deadline;
	if (recvmsg(socket, &header, MSG_CMSG_CLOEXEC) <= 0)
		return NONE;
#ifdef WITH_REPORTS
	if (got.report[0] == -1) {
		take_report((const char *)&got.report[2], got.report[1]);
		close(rights[2]);
		return ASK_MARK;
	}
#endif
	switch (message->request) {
	case ASK_OPENED:
		if ((error = adopt(message->subject, message->part, rights[2], message->task)))
			stop_at(shared->tasks[message->task].step, error, "gave an event whose ring cannot be mapped: ");
		break;
	case ASK_CLOSING:
	case ASK_RELEASING:
		let_go(message->subject, message->request == ASK_CLOSING);
		break;
	case ASK_DRAIN:
		for_each_descriptor(open)
			if (open->event == message->subject && open->ring)
				drain(open->ring);
		break;
	case ASK_BEGIN:
#ifdef WITH_MAPPINGS
		for (int task = 0; task < TASK_COUNT; task++)
			note_what_exists(shared->tasks[task].pid, shared->tasks[task].tid);
#endif
	case ASK_MARK:
		set_mark(message->subject);
		break;
#ifdef WITH_SETTLING
	case ASK_SETTLE:
		while (is_runnable(shared->tasks[message->subject].tid) && seconds() < deadline)
			usleep(50);
		break;
#endif
	default:
		return message->request;
	}
	if (!stop_reason) {
		shared->tasks[message->task].answered[message->in_handler] = 1;
		syscall(SYS_futex, &shared->tasks[message->task].answered[message->in_handler], FUTEX_WAKE, 1);
	}
	return message->request;
}

/* Drains each ring that wakes, and says whether the socket has a message. */
static bool wait_for_work(int socket)
{
	struct pollfd watched[1 + descriptor_count];

	for (size_t i = 0; i < descriptor_count; i++)
		watched[i] = (struct pollfd){ descriptors[i].wakes ? descriptors[i].fd : NONE, POLLIN, 0 };
	watched[descriptor_count] = (struct pollfd){ socket, POLLIN, 0 };
	poll(watched, 1 + descriptor_count, socket == NONE ? 1 : 100);
	for (size_t i = 0; i < descriptor_count; i++) {
		if (watched[i].revents)
			drain(descriptors[i].ring);
		/* An event whose task is gone stays ready for ever. */
		descriptors[i].wakes &= !(watched[i].revents & ~POLLIN);
	}
	return watched[descriptor_count].revents;
}

/* Runs the steps. The main task must end with one of these wait statuses, where its last step counts as 0. */
static void record(double timeout, const int *statuses)
{
	int socket = start_workload(), status = NONE;
	double deadline = seconds() + timeout;

	while (status == NONE && !stop_reason) {
		siginfo_t end = { .si_pid = 0 };

		if (seconds() > deadline) {
			stop_at(shared->tasks[TASK_main].step, 0, "did not end in time");
		} else if (wait_for_work(socket)) {
			int request = serve(socket, deadline);

			socket = request == NONE ? NONE : socket;
			status = request == ASK_END || request == ASK_STOPPED ? 0 : NONE;
		} else if (waitid(P_PID, workload, &end, WEXITED | WNOHANG | WNOWAIT) == 0 && end.si_pid) {
			status = end.si_code == CLD_EXITED ? end.si_status << 8 : end.si_status;
			for_each_descriptor(open)
				ioctl(open->fd, PERF_EVENT_IOC_DISABLE, 0);
		}
	}
	explain_stop();
	if (!stop_reason && !is_listed(statuses, status))
		stop_reason = text_of("the workload ended with the wait status %#x", status);
	if (shared->log_used > LOG_SIZE)
		give_up(EXIT_TROUBLE, "the workload's log is full");
	set_mark(STEP_END);
	for (int event = 0; event < EVENT_COUNT; event++)
		let_go(event, true);
	collect_records();
	collect_results();
}

/* Starts over if the main task was preempted, which the case's checks cannot allow for. */
static void start_over_if_preempted(char **arguments)
{
	long attempt = arguments[1] ? atol(arguments[1]) + 1 : 1;

	if (stop_reason || !used(ru_nivcsw))
		return;
	if (attempt == 40)
		give_up(EXIT_SKIP, "the main task was preempted in each of %ld runs", attempt);
	clean_up();
	usleep(2000 * attempt);
	need(execl("/proc/self/exe", arguments[0], text_of("%ld", attempt), NULL) == 0);
}
