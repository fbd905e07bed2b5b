/* ---- What the case needs of the machine. Each change is undone when the program ends. ---- */

static struct undo {
	enum { UNDO_WRITE, UNDO_MOUNT, UNDO_FOLDER } kind;
	const char *path, *text;
} *undos;

static size_t undo_count;

static bool write_file(const char *path, const char *text)
{
	int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
	bool is_written = file >= 0 && write(file, text, strlen(text)) >= 0;
	int cause = errno;

	close(file);
	errno = cause;
	return is_written;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status, (void)kind, (void)place;
	remove(path);
	return 0;
}

static void undo_changes(void)
{
	while (undo_count > 0) {
		struct undo *undo = &undos[--undo_count];

		/* A task that was just killed takes a moment to let go of a cgroup or a probe. */
		for (int tries = 0; tries < 1000; tries++, usleep(5000)) {
			if (undo->kind == UNDO_FOLDER)
				nftw(undo->path, &remove_one, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
			else if (undo->kind == UNDO_MOUNT)
				umount2(undo->path, MNT_DETACH);
			if (undo->kind == UNDO_FOLDER ? access(undo->path, F_OK) != 0 :
			    undo->kind == UNDO_MOUNT || write_file(undo->path, undo->text) || errno != EBUSY)
				break;
		}
	}
}

static void undo_later(int kind, const char *path, const char *text)
{
	*append(undos, undo_count) = (struct undo){ kind, path, text };
}

static void set_for_now(const char *path, long value)
{
	char *before = file_text(path);

	if (!write_file(path, text_of("%ld", value)))
		give_up(EXIT_SKIP, "cannot set %s: %s", path, strerror(errno));
	undo_later(UNDO_WRITE, path, before);
}

static long number_in(const char *path)
{
	char *text = file_text(path);

	if (!*text)
		give_up(EXIT_SKIP, "cannot read %s", path);
	return atol(text);
}

static void reserve_huge_pages(long count)
{
	const char *pool = "/sys/kernel/mm/hugepages/hugepages-2048kB";
	char *all = text_of("%s/nr_hugepages", pool), *unused = text_of("%s/free_hugepages", pool);

	if (number_in(unused) < count)
		set_for_now(all, number_in(all) + count - number_in(unused));
	if (number_in(unused) < count)
		give_up(EXIT_SKIP, "the kernel has no %ld huge pages to spare", count);
}

static void need_transparent_huge_pages(void)
{
	char *modes = file_text("/sys/kernel/mm/transparent_hugepage/enabled");

	if (!*modes || strstr(modes, "[never]"))
		give_up(EXIT_SKIP, "the case needs transparent huge pages");
}

static void need_consent(const char *variable, const char *reason)
{
	const char *value = getenv(variable);

	if (!value || (strcmp(value, "1") && strcasecmp(value, "true") && strcasecmp(value, "yes") && strcasecmp(value, "on")))
		give_up(EXIT_SKIP, "the case %s; set %s=1 to allow that", reason, variable);
}

static void need_root(void)
{
	if (geteuid() != 0)
		give_up(EXIT_SKIP, "the case needs root");
}

/* The pattern is for a path in the folder of PMUs. */
static void need_of_pmu(const char *pattern, const char *what)
{
	glob_t found;

	if (glob(text_of("/sys/bus/event_source/devices/%s", pattern), 0, NULL, &found) != 0)
		give_up(EXIT_SKIP, "the case needs %s", what);
}

static void need_cpu(int cpu)
{
	cpu_set_t usable;

	if (sched_getaffinity(0, sizeof(usable), &usable) == 0 && !CPU_ISSET(cpu, &usable))
		give_up(EXIT_SKIP, "the case needs CPU %d", cpu);
}

static const char *new_folder(const char *parent)
{
	char *path = text_of("%s/perfspec-XXXXXX", access(parent, W_OK) == 0 ? parent : "/tmp");

	need(mkdtemp(path));
	undo_later(UNDO_FOLDER, path, NULL);
	return path;
}

/* Mounts a file system where no other process sees it, and gives the place. */
static const char *mount_privately(const char *type, const char *options)
{
	const char *place = new_folder("/tmp");

	if (unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) || mount(type, place, type, 0, options))
		return NULL;
	undo_later(UNDO_MOUNT, place, NULL);
	return place;
}

static const char *tracefs(void)
{
	static const char *place;

	if (!place)
		place = access("/sys/kernel/tracing/events", R_OK) == 0 ? "/sys/kernel/tracing" : mount_privately("tracefs", NULL);
	if (!place)
		give_up(EXIT_SKIP, "tracefs cannot be read or mounted");
	return place;
}

/* Gives a tracepoint's id, and notes its format for the event. */
static u64 tracepoint_id(int event, const char *name)
{
	if (event != NONE)
		events[event].format = file_text(text_of("%s/events/%s/format", tracefs(), name));
	return number_in(text_of("%s/events/%s/id", tracefs(), name));
}

static u32 pmu_type(const char *name)
{
	return number_in(text_of("/sys/bus/event_source/devices/%s/type", name));
}

static int find_file_offset(struct dl_phdr_info *program, size_t size, void *found)
{
	u64 address = function(0) - program->dlpi_addr;

	(void)size;
	for (const ElfW(Phdr) *part = program->dlpi_phdr; part < program->dlpi_phdr + program->dlpi_phnum; part++)
		if (part->p_type == PT_LOAD && address - part->p_vaddr < part->p_filesz)
			*(u64 *)found = address - part->p_vaddr + part->p_offset;
	return 1;
}

/* Gives where a function lies in this program's file, which is how a uprobe names it. */
static u64 in_own_file(u64 offset)
{
	u64 functions = 0;

	dl_iterate_phdr(&find_file_offset, &functions);
	return functions + offset;
}

static const char *probe_name(const char *name)
{
	return text_of("perfspec_%x/%s", getpid(), name);
}

/* Adds a site to a probe. `kind` is `p` or `r`, and `list` is uprobe_events or kprobe_events. */
static void define_probe(const char *list, char kind, const char *name, const char *site, const char *arguments)
{
	char *path = text_of("%s/%s", tracefs(), list);

	if (!write_file(path, text_of("%c:%s %s %s\n", kind, probe_name(name), site, arguments)))
		give_up(EXIT_SKIP, "tracefs refuses a probe at %s: %s", site, strerror(errno));
	undo_later(UNDO_WRITE, path, text_of("-:%s\n", probe_name(name)));
}

/* This is the case's own cgroup, as a folder. Its last part is its path in the hierarchy. */
static const char *cgroup_root;

static void make_cgroup_root(void)
{
	const char *top = mount_privately("cgroup", "perf_event");

	if (!top && !(top = mount_privately("cgroup2", NULL)))
		give_up(EXIT_SKIP, "cannot mount a cgroup hierarchy: %s", strerror(errno));
	cgroup_root = new_folder(top);
}

static const char *cgroup_path(const char *name)
{
	return text_of("%s/%s", strrchr(cgroup_root, '/'), name);
}

static struct stat status_of(const char *folder, const char *name)
{
	struct stat status = { 0 };

	stat(text_of("%s/%s", folder, name), &status);
	return status;
}

/* This folder has the case's files, and the names under which it starts itself again. */
static const char *scratch;

static const char *scratch_path(const char *name)
{
	return text_of("%s/%s", scratch, name);
}

static void write_at(const char *name, u64 offset, const void *bytes, size_t length)
{
	int file = open(scratch_path(name), O_WRONLY | O_CREAT, 0666);

	need(pwrite(file, bytes, length, offset) == (ssize_t)length);
	close(file);
}

static void drop_from_page_cache(const char *name)
{
	int file = open(scratch_path(name), O_RDWR);
	u8 is_cached = 0;
	void *first;

	need(fsync(file) == 0 && posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED) == 0);
	need((first = mmap(NULL, PAGE, PROT_READ, MAP_SHARED, file, 0)) != MAP_FAILED && mincore(first, PAGE, &is_cached) == 0);
	if (is_cached & 1)
		give_up(EXIT_SKIP, "the case needs a disk under /var/tmp");
	munmap(first, PAGE);
	close(file);
}

static const char *own_path(void)
{
	return realpath("/proc/self/exe", NULL);
}

static const char *find_program(const char *name)
{
	char *folders = text_of("%s", strchr(name, '/') ? "" : getenv("PATH") ? getenv("PATH") : "/usr/bin:/bin");

	if (strchr(name, '/') && access(name, X_OK) == 0)
		return name;
	for (char *folder = strtok(folders, ":"); folder; folder = strtok(NULL, ":"))
		if (access(text_of("%s/%s", folder, name), X_OK) == 0)
			return text_of("%s/%s", folder, name);
	give_up(EXIT_SKIP, "the case runs a program that is not here: %s", name);
	return NULL;
}

/* Builds a program from its text. The first two of the compiler's arguments are left for its output and its input. */
static const char *build_program(const char *name, const char *text, const char **command)
{
	const char *program = scratch_path(name);
	int status = 0;
	pid_t compiler;

	write_at(text_of("%s.c", name), 0, text, strlen(text));
	command[1] = text_of("-o%s", program);
	command[2] = text_of("%s.c", program);
	command[0] = find_program(command[0]);
	if ((compiler = fork()) == 0) {
		execv(command[0], (char **)command);
		_exit(127);
	}
	need(waitpid(compiler, &status, 0) == compiler && status == 0);
	return program;
}

#define set_path(member, path) snprintf((char *)vars->member, PATH_MAX, "%s", path)

#define set_environment(member, ...) fill_environment(vars->member, COUNT_OF(vars->member), (const char *[]){ __VA_ARGS__, NULL })

/* Puts a command's own variables ahead of those that it inherits. The texts follow the pointers. */
static void fill_environment(volatile u64 *words, size_t room, const char **own)
{
	char *text = (char *)(words + room / 16), *end = (char *)(words + room);
	size_t count = 0, own_count = 0;

	while (own[own_count])
		own_count++;
	for (size_t i = 0; i < own_count || environ[i - own_count]; i++) {
		const char *variable = i < own_count ? own[i] : environ[i - own_count];
		bool is_replaced = false;

		for (size_t j = 0; i >= own_count && j < own_count; j++)
			is_replaced |= !strncmp(variable, own[j], strcspn(own[j], "=") + 1);
		if (!is_replaced && count + 1 < room / 16 && text + strlen(variable) < end) {
			words[count++] = (u64)text;
			text = stpcpy(text, variable) + 1;
		}
	}
}
