/*
 * Does to a task what no step can: vfork, an exec by a second thread, seccomp, and running as a 32-bit program.
 *
 * Each argument is an action from the table at the end, as NAME or NAME=NUMBER, and the actions run in order. If a
 * system call fails, the exit status is its errno. The program uses no library and no header, because few machines have
 * them for 32 bits. shared.yaml has the compiler's flags.
 */

#define FUNCTION(name, code) \
	__asm__(".pushsection .text\n.globl " #name "\n.type " #name ", %function\n" #name ":\n" code "\n" \
		".size " #name ", . - " #name "\n.popsection")
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef unsigned long word;

long system_call(long number, word first, word second, word third, word fourth, word fifth);
/* This returns twice on one stack, so it keeps its return address in a register during the system call. */
__attribute__((returns_twice)) long call_vfork(void);
/* The new thread runs second_thread. */
long call_clone(word flags, void *stack);

#if defined(__x86_64__)

enum {
	READ = 0, WRITE = 1, LSEEK = 8, IOCTL = 16, GETPID = 39, EXECVE = 59, EXIT = 60, WAIT4 = 61, KILL = 62,
	GETPPID = 110, PRCTL = 157, FUTEX = 202, EXIT_GROUP = 231, DUP3 = 292, PERF_EVENT_OPEN = 298
};

FUNCTION(_start, "xor %ebp, %ebp; mov %rsp, %rdi; call run; ud2");
FUNCTION(system_call, "mov %rdi, %rax; mov %rsi, %rdi; mov %rdx, %rsi; mov %rcx, %rdx; mov %r8, %r10; mov %r9, %r8\n"
		      "syscall; ret");
FUNCTION(call_vfork, "pop %rsi; mov $58, %eax; syscall; push %rsi; ret");
FUNCTION(call_clone, "mov $56, %eax; syscall; test %eax, %eax; jz 1f; ret; 1: call second_thread");

#elif defined(__i386__)

enum {
	EXIT = 1, READ = 3, WRITE = 4, EXECVE = 11, LSEEK = 19, GETPID = 20, KILL = 37, IOCTL = 54, GETPPID = 64,
	MUNMAP = 91, WAIT4 = 114, PRCTL = 172, RT_SIGACTION = 174, FUTEX = 240, EXIT_GROUP = 252, DUP3 = 330,
	PERF_EVENT_OPEN = 336
};

/* The program leaves the kernel's stack, so that free_top can unmap the top of it. */
__attribute__((aligned(16))) char own_stack[0x8000];

FUNCTION(_start, "xor %ebp, %ebp; mov %esp, %eax; mov $own_stack + 0x7ff4, %esp; push %eax; call run; ud2");
FUNCTION(system_call, "push %ebx; push %esi; push %edi\n"
		      "mov 16(%esp), %eax; mov 20(%esp), %ebx; mov 24(%esp), %ecx; mov 28(%esp), %edx\n"
		      "mov 32(%esp), %esi; mov 36(%esp), %edi; int $0x80\n"
		      "pop %edi; pop %esi; pop %ebx; ret");
FUNCTION(call_vfork, "pop %ecx; mov $190, %eax; int $0x80; push %ecx; ret");
FUNCTION(call_clone, "push %ebx; mov 8(%esp), %ebx; mov 12(%esp), %ecx; mov $120, %eax; int $0x80\n"
		     "test %eax, %eax; jz 1f; pop %ebx; ret; 1: call second_thread");

#elif defined(__aarch64__)

enum {
	DUP3 = 24, IOCTL = 29, LSEEK = 62, READ = 63, WRITE = 64, EXIT = 93, EXIT_GROUP = 94, FUTEX = 98, KILL = 129,
	PRCTL = 167, GETPID = 172, GETPPID = 173, EXECVE = 221, PERF_EVENT_OPEN = 241, WAIT4 = 260
};

FUNCTION(_start, "mov x29, 0; mov x0, sp; bl run; brk 0");
FUNCTION(system_call, "mov x8, x0; mov x0, x1; mov x1, x2; mov x2, x3; mov x3, x4; mov x4, x5; svc 0; ret");
/* AArch64 has no vfork call, so this passes CLONE_VM, CLONE_VFORK and SIGCHLD to clone. */
FUNCTION(call_vfork, "mov x0, 0x4111; mov x1, 0; mov x8, 220; svc 0; ret");
FUNCTION(call_clone, "mov x8, 220; svc 0; cbz x0, 1f; ret; 1: bl second_thread");

#endif

/* A spec passes an event and a file under these descriptors. The file carries data in both directions. */
enum { EVENT = 60, DATA = 61 };
/* These exit statuses are no errno. */
enum { UNKNOWN_ACTION = 200, WRONG_RESULT = 201 };

static void fail(long status)
{
	system_call(EXIT_GROUP, (word)status, 0, 0, 0, 0);
}

static word checked(long result)
{
	if (result < 0)
		fail(-result);
	return (word)result;
}

static word call(long number, word first, word second, word third)
{
	return checked(system_call(number, first, second, third, 0, 0));
}

/* Stops until SIGCONT. Events that a spec opens meanwhile do not see the exec that started the program. */
static void stop(word unused)
{
	enum { SIGSTOP = 19 };

	(void)unused;
	call(KILL, call(GETPID, 0, 0, 0), SIGSTOP, 0);
}

/* Specs watch these with breakpoints. */
__attribute__((aligned(64))) volatile int cell;
__attribute__((aligned(64))) volatile int other_cell;

void write_cell(void)
{
	cell = 1;
}

/* Each part of a scenario does a different power of two of work, so a count shows which parts were counted. */
void work(word times)
{
	while (times--)
		write_cell();
}

static void other_work(word times)
{
	while (times--)
		other_cell = 1;
}

static void ask_for_parent(word times)
{
	while (times--)
		system_call(GETPPID, 0, 0, 0, 0, 0);
}

/* Events of the program's own */

/* Opens a breakpoint on `cell` for the calling thread. It becomes the event, and stays open across an exec. */
static void open_own(word unused)
{
	enum { BREAKPOINT = 5, EXCLUDE_KERNEL = 1 << 5, EXCLUDE_HV = 1 << 6, ON_WRITE = 2 };
	static struct {
		unsigned type, size;
		unsigned long long config, period, sample_type, read_format, flags;
		unsigned wakeup, bp_type;
		unsigned long long bp_addr, bp_len;
	} attr = { .type = BREAKPOINT, .size = sizeof(attr), .flags = EXCLUDE_KERNEL | EXCLUDE_HV, .bp_type = ON_WRITE };

	(void)unused;
	attr.bp_addr = (word)&cell;
	attr.bp_len = sizeof(cell);
	call(DUP3, checked(system_call(PERF_EVENT_OPEN, (word)&attr, 0, (word)-1, (word)-1, 0)), EVENT, 0);
}

/* Copies the count of the event to the file. */
static void report_count(word unused)
{
	unsigned long long count;

	(void)unused;
	call(WRITE, DATA, (word)&count, call(READ, EVENT, (word)&count, sizeof(count)));
}

/* Makes an ioctl on the event. The argument points to the file's contents, which are written back afterwards. */
static void control(word request)
{
	static unsigned long long argument[32];

	call(READ, DATA, (word)argument, sizeof(argument));
	call(IOCTL, EVENT, request, (word)argument);
	call(LSEEK, DATA, 0, 0);
	call(WRITE, DATA, (word)argument, sizeof(argument));
}

static void enable(word unused)
{
	enum { PERF_EVENT_IOC_ENABLE = 0x2400 };

	(void)unused;
	call(IOCTL, EVENT, PERF_EVENT_IOC_ENABLE, 0);
}

/* vfork, and an exec by a second thread */

static void exec_self(const char *action, const char *next_action)
{
	const char *arguments[] = { "tasks", action, next_action, 0 };

	call(EXECVE, (word)"/proc/self/exe", (word)arguments, (word)&arguments[3]);
}

/* The work is 1 before the vfork, 2 in the child, 8 after the child's exec if it makes one, and 4 after its end. */
void vfork_child(word execs)
{
	static int status;

	work(1);
	if (call_vfork() == 0) {
		work(2);
		if (execs)
			exec_self("work=8", 0);
		call(EXIT, 0, 0, 0);
	}
	call(WAIT4, (word)-1, (word)&status, 0);
	if (status != 0)
		fail(WRONG_RESULT);
	work(4);
}

/* The thread can count its own work, or the new program can stop before its work. */
enum { WITH_OWN_EVENT = 1, WITH_STOP = 2 };
static word variant;

void second_thread(void)
{
	if (variant == WITH_OWN_EVENT)
		open_own(0);
	work(2);
	if (variant == WITH_STOP)
		exec_self("stop", "work=8");
	exec_self("work=8", variant == WITH_OWN_EVENT ? "report_count" : 0);
}

/* The work is 1 in the leader, 2 in the second thread, and 8 after that thread's exec, which kills the leader. */
static void exec_in_thread(word number)
{
	/* The flags are CLONE_VM, CLONE_FS, CLONE_FILES, CLONE_SIGHAND and CLONE_THREAD. */
	enum { AS_THREAD = 0x10f00, FUTEX_WAIT = 0 };
	static __attribute__((aligned(16))) char stack[0x8000];
	static int never;

	variant = number;
	work(1);
	checked(call_clone(AS_THREAD, stack + sizeof(stack)));
	for (;;)
		system_call(FUTEX, (word)&never, FUTEX_WAIT, 0, 0, 0);
}

/* seccomp */

enum { PR_SET_SECCOMP = 22, PR_SET_NO_NEW_PRIVS = 38, MODE_STRICT = 1, MODE_FILTER = 2 };

static void strict(word unused)
{
	(void)unused;
	call(PRCTL, PR_SET_SECCOMP, MODE_STRICT, 0);
}

/* Installs a filter that allows only the two calls that exit, and returns this verdict for every other. */
static void filter(word verdict)
{
	enum { LOAD = 0x20, JUMP_IF_EQUAL = 0x15, RETURN = 0x06, ALLOW = 0x7fff0000 };
	static struct instruction {
		unsigned short code;
		unsigned char if_true, if_false;
		unsigned operand;
	} code[] = {
		{ LOAD, 0, 0, 0 },
		{ JUMP_IF_EQUAL, 2, 0, EXIT },
		{ JUMP_IF_EQUAL, 1, 0, EXIT_GROUP },
		{ RETURN, 0, 0, 0 },
		{ RETURN, 0, 0, ALLOW },
	};
	static const struct {
		unsigned short length;
		struct instruction *code;
	} program = { COUNT(code), code };

	code[3].operand = (unsigned)verdict;
	call(PRCTL, PR_SET_NO_NEW_PRIVS, 1, 0);
	call(PRCTL, PR_SET_SECCOMP, MODE_FILTER, (word)&program);
}

#ifdef __x86_64__

/* The kernel can replace a probed NOP with a call. Some releases do so for five bytes, and others for ten. */
void short_nop(void), long_nop(void);
__asm__(".pushsection .text\n.balign 32\n.popsection");
FUNCTION(short_nop, ".byte 0x0f, 0x1f, 0x44, 0, 0; ret");
FUNCTION(long_nop, ".byte 0x66, 0x2e, 0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0; ret");

static void nops(word times)
{
	while (times--) {
		short_nop();
		long_nop();
	}
}

#endif

/* What only a 32-bit task does */

#ifdef __i386__

/* Writes to `cell` with known values in the registers and on the stack. */
void known_state(word unused);
FUNCTION(known_state, "pusha; push $0x22222222; push $0x11111111\n"
		      "mov $0xa0a0a0a0, %eax; mov $0xb0b0b0b0, %ebx; mov $0xc0c0c0c0, %ecx; mov $0xd0d0d0d0, %edx\n"
		      "mov $0x51515151, %esi; mov $0xd1d1d1d1, %edi; mov $0xbbbbbbbb, %ebp\n"
		      "movl $1, cell; add $8, %esp; popa; ret");

/* Writes to `cell` below one good frame, which links to the given address. */
void broken_frame(word link);
FUNCTION(broken_frame, "push %ebp; push $work + 1; push 12(%esp); mov %esp, %ebp; movl $1, cell; add $8, %esp; pop %ebp; ret");

/*
 * One function is split here into several symbols, so that a probe can name each instruction. The first three write a
 * word to the stack, and the last two would mean something else in 64-bit mode. It returns `addend` + 3.
 */
long at_push(void);
const long addend = 70;
FUNCTION(at_push, "push %ebx; xor %eax, %eax; mov $add_one, %ebx");
FUNCTION(at_call, "call add_one");
FUNCTION(at_indirect_call, "call *%ebx");
FUNCTION(at_increment, "inc %eax");
FUNCTION(at_absolute_load, "add addend, %eax; pop %ebx; ret");
FUNCTION(add_one, "inc %eax; ret");

static void instructions(word times)
{
	while (times--)
		if (at_push() != addend + 3)
			fail(WRONG_RESULT);
}

/* Frees the highest page, where the kernel prefers to run probed instructions. Address randomisation does the same. */
static void free_top(word unused)
{
	(void)unused;
	call(MUNMAP, 0xffffd000, 4096, 0);
}

static void report_signal(int signal, void *info)
{
	(void)signal;
	call(WRITE, DATA, (word)info, 128);
	call(EXIT, 0, 0, 0);
}

/* Makes this signal copy its siginfo to the file and end the program. */
static void catch(word signal)
{
	enum { SA_SIGINFO = 4 };
	static const struct {
		void (*handler)(int, void *);
		word flags, restorer, mask[2];
	} action = { .handler = report_signal, .flags = SA_SIGINFO };

	checked(system_call(RT_SIGACTION, signal, (word)&action, 0, sizeof(action.mask), 0));
}

#endif

static const struct action {
	const char *name;
	void (*act)(word number);
} actions[] = {
	{ "stop", stop },
	{ "work", work },
	{ "other_work", other_work },
	{ "getppid", ask_for_parent },
	{ "open_own", open_own },
	{ "report_count", report_count },
	{ "ioctl", control },
	{ "enable", enable },
	{ "vfork", vfork_child },
	{ "exec_in_thread", exec_in_thread },
	{ "strict", strict },
	{ "filter", filter },
#ifdef __x86_64__
	{ "nops", nops },
#endif
#ifdef __i386__
	{ "known_state", known_state },
	{ "broken_frame", broken_frame },
	{ "instructions", instructions },
	{ "free_top", free_top },
	{ "catch", catch },
#endif
};

/* Reads a decimal number, or a hexadecimal one in lower case after 0x. */
static word parse_number(const char *text)
{
	word number = 0, base = 10;

	for (; *text; text++) {
		if (*text == 'x')
			base = 16;
		else
			number = number * base + (word)(*text >= 'a' ? *text - 'a' + 10 : *text - '0');
	}
	return number;
}

static const struct action *parse(const char *argument, word *number)
{
	for (const struct action *action = actions; action < actions + COUNT(actions); action++) {
		const char *name = action->name, *rest = argument;

		while (*name && *name == *rest)
			name++, rest++;
		if (!*name && (!*rest || *rest == '=')) {
			*number = *rest ? parse_number(rest + 1) : 0;
			return action;
		}
	}
	fail(UNKNOWN_ACTION);
	return 0;
}

/* `start` points to argc, which argv follows. All arguments are read first, because free_top unmaps them. */
void run(const char **start)
{
	const struct action *chosen[16];
	word numbers[COUNT(chosen)], count = (word)start[0] - 1;

	if (count > COUNT(chosen))
		fail(UNKNOWN_ACTION);
	for (word index = 0; index < count; index++)
		chosen[index] = parse(start[index + 2], &numbers[index]);
	for (word index = 0; index < count; index++)
		chosen[index]->act(numbers[index]);
	/* Strict mode does not allow exit_group. */
	call(EXIT, 0, 0, 0);
}
