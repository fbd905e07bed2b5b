/* ---- What the checks are made of. A value that is absent meets no condition. ---- */

static struct {
	int reported, failed, complaints;
} score;

/* Fails the current check. Only its first few complaints are shown. */
static void complain(const char *what, const struct value *value)
{
	if (score.complaints++ >= 3)
		return;
	printf("# %s", what);
	if (value)
		print_value(value);
	putchar('\n');
}

static void report(const char *name)
{
	printf("%s %d %s\n", score.complaints ? "not ok" : "ok", ++score.reported, name);
	score.failed += score.complaints > 0;
	score.complaints = 0;
}

static struct value *amount(wide number)
{
	return add_number(NULL, NULL, number);
}

static void want(bool holds, const char *what, wide seen)
{
	if (!holds)
		complain(text_of("%s is ", what), amount(seen));
}

static void want_of(struct row *row, bool holds)
{
	if (!row)
		complain("a row is missing", NULL);
	else if (!holds)
		complain("this is wrong: ", &row->fields);
}

/* Starts the report with what must hold before any expectation can. */
static void begin_report(int checks, bool allows_unknown_bytes)
{
	printf("KTAP version 1\n1..%d\n", stop_reason ? 1 : 2 + checks);
	if (stop_reason)
		complain(stop_reason, NULL);
	report("the steps run as the spec says");
	if (stop_reason)
		exit(EXIT_FAILURE);
	for_each(row, rows_of[RECORDS])
		want_of(row, !get(row, "short") && (allows_unknown_bytes || !get(row, "unknown")));
	report("each record fits its layout");
}

/* Gives a number that a condition is worked out from. Without it the check cannot be decided, and so fails. */
static wide number(struct value *value)
{
	if (!value || value->kind != NUMBER)
		complain("a name in the check has no number in this run", NULL);
	return value ? value->number : 0;
}

static bool is_number(struct value *value)
{
	if (value && value->kind != NUMBER)
		complain("this is compared with a number: ", value);
	return value && value->kind == NUMBER;
}

static bool at_least(struct value *value, wide least)
{
	return is_number(value) && value->number >= least;
}

static bool at_most(struct value *value, wide most)
{
	return is_number(value) && value->number <= most;
}

static bool above(struct value *value, wide bound)
{
	return at_least(value, bound + 1);
}

static bool below(struct value *value, wide bound)
{
	return at_most(value, bound - 1);
}

static bool within(struct value *value, wide least, wide most)
{
	return at_least(value, least) && at_most(value, most);
}

static bool in_span(struct value *value, wide start, wide length)
{
	return at_least(value, start) && below(value, start + length);
}

/* A negative number also stands for the same bits in an unsigned field. */
static bool equals(struct value *value, wide wanted)
{
	return is_number(value) && (value->number == wanted || (wanted < 0 && value->number == (u64)wanted));
}

static bool multiple_of(struct value *value, wide unit)
{
	return is_number(value) && unit && value->number % unit == 0;
}

static struct value *times(struct value *value, wide factor)
{
	return is_number(value) ? amount(value->number * factor) : NULL;
}

/* Rounds down. */
static wide divided(wide number, wide divisor)
{
	if (!divisor)
		complain("the check divides by zero", NULL);
	return divisor ? (number - (number % divisor < 0 ? (divisor < 0 ? -divisor : divisor) : 0)) / divisor : 0;
}

/* In a pattern, `*` stands for any text. */
static bool fits(const char *text, const char *pattern)
{
	if (*pattern == '*')
		return fits(text, pattern + 1) || (*text && fits(text + 1, pattern));
	return *pattern == *text && (!*text || fits(text + 1, pattern + 1));
}

/* Bytes are matched as hex digits. */
static bool is_like(struct value *value, const char *pattern)
{
	char *text = allocate(value ? 2 * value->length : 0);
	bool holds;

	for (size_t i = 0; value && i < value->length; i++)
		value->kind == BYTES ? sprintf(text + 2 * i, "%02x", value->bytes[i]) : (text[i] = value->bytes[i]);
	holds = value && (value->kind == TEXT || value->kind == BYTES) && fits(text, pattern);
	free(text);
	return holds;
}

static bool is_kind(struct value *value, unsigned kind)
{
	return value && value->kind == kind;
}

static bool are_same(struct value *one, struct value *other)
{
	if (!one || !other || one->kind != other->kind || one->number != other->number || item_count(one) != item_count(other))
		return false;
	for (struct value *own = one->first, *theirs = other->first; own; own = own->next, theirs = theirs->next)
		if (!are_same(own, theirs))
			return false;
	return one->length == other->length && (!one->length || !memcmp(one->bytes, other->bytes, one->length));
}

static bool same_as(struct value *value, struct value *wanted)
{
	if (value && !wanted)
		complain("a name in the check has no value in this run", NULL);
	return is_kind(wanted, NUMBER) ? equals(value, wanted->number) : are_same(value, wanted);
}

#define any_item(item, list, holds) ({ bool any = false; for_each_item(item, list) any = any || (holds); any; })

#define every_item(item, list, holds) (item_count(list) > 0 && !any_item(item, list, !(holds)))

static bool is_id_of(struct value *value, int event)
{
	return is_number(value) && has_id(event, value->number);
}

static wide first_id_of(int event)
{
	for_each_descriptor(open)
		if (open->event == event)
			return open->id;
	return number(NULL);
}

static bool is_tid_of(struct value *value, int task)
{
	wide pid;

	return is_number(value) && task_with(value->number, &pid) == task;
}

static bool is_pid_of(struct value *value, int task)
{
	for_each_entry(entry)
		if (entry->kind == LOG_TASK && entry->part == task && equals(value, number_at(entry->bytes, 8)))
			return true;
	return task == TASK_main && equals(value, workload);
}

/* Gives the task's id, or its last one if it was started several times. */
static wide tid_of(int task)
{
	wide tid = task == TASK_main ? workload : NONE;

	for_each_entry(entry)
		if (entry->kind == LOG_TASK && entry->part == task)
			tid = entry->result;
	return tid == NONE ? number(NULL) : tid;
}

/* This is where the workload's first image has its functions. The log starts with it. */
#define functions ((wide)entry_after(NULL)->result)

/* Whether the value lies at these offsets from the functions, in any image of the workload. */
static bool in_image(struct value *value, long offset, long length)
{
	for_each_entry(entry)
		if (entry->kind == LOG_IMAGE && in_span(value, entry->result + offset, length))
			return true;
	return false;
}

#define in_function(value, offset) in_image(value, offset, FUNCTION_SIZE)

extern const char __executable_start[], _edata[];

#define in_workload(value) in_image(value, (u64)__executable_start - function(0), (((u64)_edata + PAGE - 1) & -PAGE) - (u64)__executable_start)

static struct row *last_with(enum subject subject, const char *field, const char *text)
{
	struct row *last = NULL;

	for_each(row, rows_of[subject])
		if (is_like(get(row, field), text))
			last = row;
	return last;
}

#define counter(event) last_with(COUNTER, "event", event)

#define result_of(subject, name) last_with(subject, "name", name)

static wide sum_of(struct rows rows, const char *path)
{
	wide sum = 0;

	for_each(row, rows)
		sum += number(get(row, path));
	return sum;
}

static wide mark_time(int mark, int clock)
{
	const int *clocks = LIST_OF(MARK_CLOCKS);

	for (int i = 0; marks[mark].clocks && clocks[i] != NONE; i++)
		if (clocks[i] == clock)
			return nanoseconds_at(marks[mark].clocks->bytes + 16 * i);
	return number(NULL);
}

static int clock_of(struct row *row)
{
	return row && row->event != NONE && attr_of(row->event)->use_clockid ? (int)attr_of(row->event)->clockid : NONE;
}

/* A record is placed by its position in its ring, and any other row by the order that it was seen in. */
static bool is_after(struct row *row, int mark)
{
	return row->ring ? row->position >= row->ring->at_mark[mark] : row->sequence >= marks[mark].results;
}

static void want_in_order(int first, int second)
{
	if (second != STEP_END && mark_time(first, CLOCK_MONOTONIC) > mark_time(second, CLOCK_MONOTONIC))
		complain("the later mark came first", NULL);
}

static int by_arrival(const void *left, const void *right)
{
	return ((*(struct row *const *)left)->arrival > (*(struct row *const *)right)->arrival) * 2 - 1;
}

static void sort_by_arrival(struct rows rows)
{
	if (rows.items)
		qsort(rows.items, rows.count, sizeof(*rows.items), &by_arrival);
}

struct groups {
	struct rows *items;
	size_t count;
};

/* Groups the rows by a field's value. With no rows there is no group, but still an empty one to check. */
static struct groups grouped(struct rows rows, const char *path)
{
	struct groups groups = { allocate((rows.count + 1) * sizeof(struct rows)), 0 };
	bool is_in_any = !rows.count;

	for_each(row, rows) {
		struct value *own = get(row, path), *theirs;
		size_t i = 0;

		while (i < groups.count && (theirs = get(groups.items[i].items[0], path), own || theirs) && !are_same(own, theirs))
			i++;
		groups.count += i == groups.count;
		add_row(&groups.items[i], row);
		is_in_any |= own != NULL;
	}
	if (!is_in_any)
		complain("no row has the field to go by", NULL);
	return groups;
}

#define for_each_group(group, groups) for (struct rows *group = (groups).items; group == (groups).items || group < (groups).items + (groups).count; group++)

#define for_each_pair(previous, row, rows) \
	for (struct row **at_ = (rows).items, *previous, *row; at_ && at_ + 1 < (rows).items + (rows).count && (previous = at_[0]) && (row = at_[1]); at_++)

#define for_row_at(row, rows, index) for (struct row *row = row_at(rows, index), **once_ = &row; once_; once_ = NULL)

#define count_of(row, rows, holds) ({ size_t count = 0; for_each(row, rows) count += (holds) != 0; count; })

/* Goes on for this many rows from `at`. The row is NULL once they have run out. */
#define for_next(row, count, rows, at) \
	for (u64 left_ = (count), once_; left_ > 0 && score.complaints == 0 && (once_ = 1); left_--) \
		for (struct row *row = row_at(rows, at++); once_; once_ = 0)

static struct value *change_in(struct row *previous, struct row *row, const char *path)
{
	return amount(number(get(row, path)) - number(get(previous, path)));
}

static void want_present(struct rows rows, const char *path)
{
	for_each(row, rows)
		want_of(row, get(row, path));
}

static void want_distinct(struct rows rows, const char *path)
{
	want_present(rows, path);
	for (size_t i = 0; i < rows.count && !score.complaints; i++) {
		struct value *own = get(rows.items[i], path);

		for (size_t j = 0; j < i; j++)
			want_of(rows.items[i], !are_same(own, get(rows.items[j], path)));
	}
}

static void want_before(struct rows earlier, struct rows later, bool goes_by_arrival)
{
	size_t last = 0;

	for_each(row, earlier)
		if ((goes_by_arrival ? row->arrival : row->sequence) >= last)
			last = (goes_by_arrival ? row->arrival : row->sequence) + 1;
	for_each(row, later)
		want_of(row, (goes_by_arrival ? row->arrival : row->sequence) >= last);
}

static void pin(struct rows rows)
{
	for_each(row, rows)
		row->is_pinned = true;
}

/* Whether the event has as many samples as its count calls for, which clears a ring that ended full. */
static bool has_every_sample(int event)
{
	const struct perf_event_attr *attr = attr_of(event);
	struct row *read = counter(events[event].name);

	return read && get(read, "value") && !attr->freq && attr->sample_period &&
	       count_of(row, rows_of[SAMPLES], row->event == event) >= (u64)get(read, "value")->number / attr->sample_period;
}

/* The kernel writes LOST only ahead of a later record, so a ring that ended full may have lost records too. */
static void want_no_loss(int event)
{
	struct row *read = counter(events[event].name);
	bool has_counted = read && get_or(read, "lost", 0) > 0;

	sort_by_arrival(rows_of[RECORDS]);
	for_each_descriptor(open) {
		bool is_pinned = false, is_reported = false;

		if (open->event != event || !open->ring)
			continue;
		for_each(row, rows_of[RECORDS]) {
			u32 type = number_at(row->fields.bytes, 4);

			if (row->ring != open->ring)
				continue;
			if (type == PERF_RECORD_LOST || type == PERF_RECORD_LOST_SAMPLES)
				want_of(row, row->is_pinned || (is_pinned && type == PERF_RECORD_LOST));
			else
				is_pinned = row->is_pinned;
			is_reported |= type == PERF_RECORD_LOST;
		}
		if (open->ring->was_lapped)
			complain("a read-only ring was lapped, so its records are lost", NULL);
		if (open->ring->was_full && !is_pinned && !has_every_sample(event))
			complain("a ring ended full, so records may be lost", NULL);
		has_counted &= !is_pinned && !is_reported;
	}
	if (has_counted)
		complain("a counter reports loss: ", &read->fields);
}

static bool has_symbol(struct object *object, const char *pattern)
{
	for (size_t i = 0; i < object->symbol_count; i++)
		if (fits(object->symbols[i].name, pattern))
			return true;
	return false;
}

/* A name that no file has would only select nothing. */
static void want_symbol(const char *pattern)
{
	for (struct change *change = latest_change; change; change = change->earlier)
		if (change->kind == CHANGE_MAPPING && change->is_code && has_symbol(object_at(change->name), pattern))
			return;
	if (!has_symbol(object_at("/proc/kallsyms"), pattern))
		complain("no file that was mapped has one of the symbols", NULL);
}
