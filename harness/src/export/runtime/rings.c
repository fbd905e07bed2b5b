/* ---- Reading the rings and the counters. ---- */

/* These are the indexes of words in the control page. */
enum { CONTROL_LOCK = 1, CONTROL_HEAD = 128, CONTROL_TAIL = 129, CONTROL_WORDS = 136 };

struct ring {
	int event, cpu, pid;
	volatile u64 *control;
	/* These count the bytes that the kernel has written: those that were read, and those before each mark. */
	u64 consumed, at_mark[STEP_COUNT];
	struct rows records;
	/* At its last drain, one of its records would not have fitted again. */
	bool was_full, was_lapped;
};

static struct descriptor {
	int event, fd;
	u64 id;
	struct ring *ring;
	bool wakes;
} *descriptors;

static size_t descriptor_count;

#define for_each_descriptor(open) for (struct descriptor *open = descriptors; open < descriptors + descriptor_count; open++)

/* This says why the steps did not run as the spec says. */
static const char *stop_reason;

static bool has_id(int event, wide id)
{
	for_each_descriptor(open)
		if (open->event == event && open->id == id)
			return true;
	return false;
}

static int cpu_of(int event, int part)
{
	return events[event].cpus[part % events[event].cpu_count];
}

/* A backward ring's head counts down from 0. */
static u64 written_to(struct ring *ring)
{
	u64 head = ring->control ? __atomic_load_n(&ring->control[CONTROL_HEAD], __ATOMIC_ACQUIRE) : 0;

	return !ring->control ? ring->consumed : attr_of(ring->event)->write_backward ? -head : head;
}

static bool asks_for(int event, u32 type)
{
	const struct perf_event_attr *attr = attr_of(event);

	switch (type) {
	case PERF_RECORD_SAMPLE: case PERF_RECORD_THROTTLE: case PERF_RECORD_UNTHROTTLE: return attr->sample_period;
	case PERF_RECORD_MMAP: return attr->mmap || attr->mmap_data;
	case PERF_RECORD_MMAP2: return attr->mmap2;
	case PERF_RECORD_COMM: return attr->comm;
	case PERF_RECORD_FORK: case PERF_RECORD_EXIT: return attr->task || attr->comm || attr->mmap || attr->mmap2 || attr->mmap_data;
	case PERF_RECORD_READ: return attr->inherit_stat;
	case PERF_RECORD_SWITCH: case PERF_RECORD_SWITCH_CPU_WIDE: return attr->context_switch;
	default: return true;
	}
}

static struct row *decode_from(struct ring *ring, const u8 *bytes)
{
	struct row *best = decode(ring->event, bytes);
#ifdef WITH_SHARED_RINGS
	int best_score = -1;

	/* A record is that event's whose id it has. Without an id, it is the first's that fits it and asked for it. */
	for (const int *writer = events[ring->event].writers; *writer != NONE; writer++) {
		struct row *row = decode(*writer, bytes);
		wide id = get_or(row, "identifier", get_or(row, "sample_id.id", get_or(row, "id", NONE)));
		int score = 4 * has_id(*writer, id) + 2 * (!get(row, "short") && !get(row, "unknown")) + asks_for(*writer, number_at(bytes, 4));

		if (score > best_score)
			best = row, best_score = score;
	}
#endif
	best->ring = ring;
	return best;
}

/* Copies the new records out, oldest first. Once a forward ring is lapped, nothing says where a record starts. */
static void drain(struct ring *ring)
{
	bool backward = attr_of(ring->event)->write_backward;
	u64 size = events[ring->event].pages * PAGE, written = written_to(ring), pending = written - ring->consumed;
	u64 start = backward ? -written : ring->consumed, length = pending <= size ? pending : backward ? size : 0, at = 0;
	size_t first = ring->records.count;
	u8 *bytes;

	if (!pending)
		return;
	if (written < ring->consumed || (pending > size && !events[ring->event].read_only)) {
		stop_reason = text_of("the head of a ring is at %#lx, where %#lx bytes were read", written, ring->consumed);
		return;
	}
	bytes = allocate(length + 8);
	ring->was_full = false;
	ring->was_lapped |= !backward && pending > size;
	for (u64 i = 0; i < length; i++)
		bytes[i] = ((const volatile u8 *)ring->control)[PAGE + ((start + i) & (size - 1))];
	if (!events[ring->event].read_only)
		__atomic_store_n(&ring->control[CONTROL_TAIL], backward ? -written : written, __ATOMIC_RELEASE);
	for (u64 one; (one = number_at(bytes + at + 6, 2)) >= 8 && at + one <= length; at += one) {
		struct row *row = new_row(NONE, bytes + at, one);

		row->position = backward ? written - at - one : start + at;
		add_row(&ring->records, row);
		ring->was_full |= !events[ring->event].read_only && size - pending <= one;
	}
	if (at < length && pending <= size)
		stop_reason = "a ring holds a record with a wrong size";
	for (size_t last = ring->records.count; backward && first + 1 < last; first++, last--) {
		struct row *newer = ring->records.items[first];

		ring->records.items[first] = ring->records.items[last - 1];
		ring->records.items[last - 1] = newer;
	}
	ring->consumed = written;
}

/* Takes over a descriptor, and maps its ring. It gives the errno of a mapping that fails. */
static int adopt(int event, int part, int fd, int opener)
{
	struct event *wanted = &events[event];
	struct descriptor *open = append(descriptors, descriptor_count);
	void *pages;

	*open = (struct descriptor){ .event = event, .fd = fd };
	if (ioctl(fd, PERF_EVENT_IOC_ID, &open->id) != 0)
		return errno;
	if (!wanted->writers)
		return 0;
	pages = mmap(NULL, (1 + wanted->pages) * PAGE, PROT_READ | (wanted->read_only ? 0 : PROT_WRITE), MAP_SHARED, fd, 0);
	if (pages == MAP_FAILED)
		return errno;
	open->ring = allocate(sizeof(*open->ring));
	open->ring->event = event, open->ring->cpu = cpu_of(event, part), open->ring->control = pages;
	open->ring->pid = shared->tasks[wanted->task == NONE ? opener : wanted->task].pid;
	open->wakes = !wanted->manual;
	return 0;
}

static void add_up(struct value *total, struct value *more)
{
	if (total->kind == NUMBER && strcmp(total->name, "id") && strcmp(total->name, "nr"))
		total->number = (u64)(total->number + more->number);
	for (total = total->first, more = more->first; total && more; total = total->next, more = more->next)
		add_up(total, more);
}

/* Adds what a read of one descriptor gave to the row for all of the event's. */
static void add_read(struct row *row, const u8 *bytes, long length)
{
	struct reader from = { bytes, bytes + length, false };
	struct value *counts = add(NULL, NULL, MAP), *total;

	if (length <= 0)
		return;
	take_counts(counts, &from, attr_of(row->event)->read_format);
	if (from.is_short || from.at < from.end)
		stop_reason = text_of("a read gave %ld bytes, which do not fit its format", length);
	if ((total = get(row, counts->first->name)))
		add_up(&(struct value){ .kind = MAP, .first = total }, counts);
	else
		row->fields.last->next = counts->first, row->fields.last = counts->last;
}

/* Reads the event's open descriptors into a row of this subject. */
static void read_event(int event, enum subject subject, const char *name)
{
	static u8 bytes[1 << 16];
	struct row *row = NULL;

	for_each_descriptor(open) {
		long length = open->event == event && open->fd != NONE ? read(open->fd, bytes, sizeof(bytes)) : LONG_MIN;

		if (length != LONG_MIN && !row) {
			add_row(&rows_of[subject], row = new_row(event, memcpy(allocate(sizeof(bytes)), bytes, sizeof(bytes)), length > 0 ? length : 0));
			row->sequence = SIZE_MAX;
			add_text(&row->fields, "name", name);
			add_number(&row->fields, "bytes", row->fields.length);
			add_number(&row->fields, "copies", 0);
		}
		if (length != LONG_MIN) {
			get(row, "copies")->number++;
			add_read(row, bytes, length);
		}
	}
}

/* Reads the event for the last time, and closes it. With `unmaps`, its rings are emptied and go too. */
static void let_go(int event, bool unmaps)
{
	read_event(event, COUNTER, NULL);
	for_each_descriptor(open) {
		if (open->event == event && unmaps && open->ring && open->ring->control) {
			drain(open->ring);
			munmap((void *)open->ring->control, (1 + events[event].pages) * PAGE);
			open->ring->control = NULL;
		}
		if (open->event == event) {
			close(open->fd);
			open->fd = NONE, open->wakes = false;
		}
	}
}

static const struct bits page_fields[] = { PAGE_FIELDS { NULL, 0, 0, false } };

static void copy_control_page(struct ring *ring, const char *mark)
{
	u64 *copy = allocate(8 * CONTROL_WORDS);
	struct row *row = new_row(ring->event, copy, 8 * CONTROL_WORDS);

	for (int tries = 0; tries < 100; tries++) {
		for (int i = 0; i < CONTROL_WORDS; i++)
			copy[i] = ring->control[i];
		if (!(copy[CONTROL_LOCK] & 1) && copy[CONTROL_LOCK] == ring->control[CONTROL_LOCK])
			break;
	}
	add_text(&row->fields, "at", mark);
	if (ring->cpu >= 0)
		add_number(&row->fields, "cpu", ring->cpu);
	add_bits(&row->fields, page_fields, row->fields.bytes, row->fields.length);
	add_row(&rows_of[PAGES], row);
}

static void set_mark(int mark)
{
	static u8 unused[1 << 16];

	for_each_descriptor(open) {
		/* A read makes the driver deliver the precise samples that it holds back. */
		if (attr_of(open->event)->precise_ip && read(open->fd, unused, sizeof(unused)) < 0)
			errno = 0;
		if (open->ring)
			open->ring->at_mark[mark] = written_to(open->ring);
#ifdef WITH_SUBJECT_page
		if (open->ring && open->ring->control)
			copy_control_page(open->ring, steps[mark].name);
#endif
	}
}
