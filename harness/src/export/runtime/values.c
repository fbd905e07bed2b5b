/* ---- Rows. A record or a step's result is a tree of named values. ---- */

struct value {
	const char *name;
	enum { NUMBER, TEXT, BYTES, LIST, MAP } kind;
	wide number;
	const u8 *bytes;
	size_t length;
	struct value *first, *last, *next;
};

enum subject { SAMPLES, RECORDS, COUNTER, READS, POLLS, SIGNALS, PENDING, CALLS, PAGES, ATTRS, SUBJECT_COUNT };

struct row {
	/* Its bytes are the whole record, or what the kernel returned. */
	struct value fields;
	int event;
	/* A record starts at this count of the bytes that were written to its ring. */
	struct ring *ring;
	u64 position, time;
	/* These are its ranks in time, and ring after ring. */
	size_t sequence, arrival;
	struct change *changes;
	/* An expectation fixes the exact number of records like it. */
	bool is_pinned;
};

struct rows {
	struct row **items;
	size_t count;
};

static struct rows rows_of[SUBJECT_COUNT];

#define for_each(row, rows) for (struct row **at_ = (rows).items, *row; at_ < (rows).items + (rows).count && (row = *at_); at_++)

#define for_each_item(item, list) for (struct value *item = (list) ? (list)->first : NULL; item; item = item->next)

static void add_row(struct rows *rows, struct row *row)
{
	*append(rows->items, rows->count) = row;
}

static struct row *row_at(struct rows rows, size_t index)
{
	return index < rows.count ? rows.items[index] : NULL;
}

/* Adds a value to a map or a list, if there is a parent. */
static struct value *add(struct value *parent, const char *name, int kind)
{
	struct value *value = allocate(sizeof(*value));

	value->name = name, value->kind = kind;
	if (parent) {
		*(parent->last ? &parent->last->next : &parent->first) = value;
		parent->last = value;
	}
	return value;
}

static struct value *add_number(struct value *parent, const char *name, wide number)
{
	struct value *value = add(parent, name, NUMBER);

	value->number = number;
	return value;
}

static struct value *add_bytes(struct value *parent, const char *name, int kind, const void *bytes, size_t length)
{
	struct value *value = add(parent, name, kind);

	value->bytes = bytes, value->length = length;
	return value;
}

static void add_text(struct value *parent, const char *name, const char *text)
{
	if (text)
		add_bytes(parent, name, TEXT, text, strlen(text));
}

static struct row *new_row(int event, const void *bytes, size_t length)
{
	struct row *row = allocate(sizeof(*row));

	row->fields = (struct value){ .kind = MAP, .bytes = bytes, .length = length };
	row->event = event;
	if (event != NONE)
		add_text(&row->fields, "event", events[event].name);
	return row;
}

static u64 number_at(const u8 *bytes, size_t width)
{
	u64 number = 0;

	memcpy(&number, bytes, width);
	return number;
}

static size_t item_count(const struct value *list)
{
	size_t count = 0;

	for_each_item(item, list)
		count++;
	return count;
}

/* A negative index counts from the end. */
static struct value *item_at(struct value *list, long index)
{
	if (index < 0)
		index += item_count(list);
	for_each_item(item, list)
		if (index-- == 0)
			return item;
	return NULL;
}

/* Follows a path such as `read.values.1.lost`, `callchain.length` or `raw.u32@4`. It gives NULL for what is absent. */
static struct value *follow(struct value *value, const char *path)
{
	size_t length = strcspn(path, ".");
	const char *rest = path + length + (path[length] == '.');
	unsigned bits, offset;

	if (!value || !*path)
		return value;
	if (!strcmp(path, "length"))
		return add_number(NULL, path, value->kind == LIST ? item_count(value) : value->length);
	if (sscanf(path, "u%u@%u", &bits, &offset) == 2)
		return offset + bits / 8 <= value->length ? add_number(NULL, path, number_at(value->bytes + offset, bits / 8)) : NULL;
	if (value->kind == LIST && (isdigit(*path) || *path == '-'))
		return follow(item_at(value, atol(path)), rest);
	if (value->kind == LIST) {
		struct value *members = add(NULL, path, LIST);

		for_each_item(item, value) {
			struct value *member = follow(item, path), *copy = add(members, NULL, NUMBER);

			if (!member)
				return NULL;
			*copy = *member, copy->next = NULL;
		}
		return members;
	}
	for_each_item(member, value)
		if (!strncmp(member->name, path, length) && !member->name[length])
			return follow(member, rest);
	return NULL;
}

static struct value *get(struct row *row, const char *path)
{
	return row ? follow(&row->fields, path) : NULL;
}

static wide get_or(struct row *row, const char *path, wide otherwise)
{
	return get(row, path) ? get(row, path)->number : otherwise;
}

static void print_value(const struct value *value)
{
	if (value->kind == NUMBER && value->number > UINT32_MAX)
		printf("%#lx", (u64)value->number);
	else if (value->kind == NUMBER)
		printf("%ld", (long)value->number);
	for (size_t i = 0; (value->kind == TEXT || value->kind == BYTES) && i < value->length && i < 64; i++)
		printf(value->kind == TEXT && isprint(value->bytes[i]) ? "%c" : "%02x", value->bytes[i]);
	for (struct value *item = value->first; item; item = item->next) {
		printf("%s%s%s", item == value->first ? "{ " : "", item->name ? item->name : "", item->name ? "=" : "");
		print_value(item);
		printf(item->next ? " " : " }");
	}
}

/* A field is a run of bits in one of the kernel's structures. */
struct bits {
	const char *name;
	int position, width;
	bool is_signed;
};

static void add_bits(struct value *parent, const struct bits *fields, const u8 *bytes, size_t length)
{
	for (; fields->name; fields++) {
		u64 word = fields->position / 64 * 8u < length ? number_at(bytes + fields->position / 64 * 8, 8) : 0;

		word = word >> fields->position % 64 & -1UL >> (64 - fields->width);
		add_number(parent, fields->name, fields->is_signed ? (wide)(long)word : (wide)word);
	}
}
