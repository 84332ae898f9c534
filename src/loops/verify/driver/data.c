/* Fills the arrays of a trial, and compares what the versions leave in them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"

/* One of the numbers in an element. */
struct number {
  char kind;
  long size, offset;
};

struct layout {
  long count;
  struct number* numbers;
};

static struct record {
  const char* name;
  const char* data;
  long first, count, size;
  struct layout layout;
  int output;        /* its place in `outputs`, or -1 if it is not written */
  const char* input; /* what the data were before the nest ran, if that is known */
} records[VERSIONS][MOST_BLOCKS];
static int record_count[VERSIONS];

/* The data that the original was given, and copies of them. */
static struct {
  const void* data;
  const char* copy;
} inputs[MOST_BLOCKS];
static int input_count;

/* What the nest writes. A trial shows something of it if the original leaves new numbers there. */
static struct {
  const char* name;
  int is_shown, was_shown;
} outputs[MOST_BLOCKS];

static struct layout layout_from(const char* text, long element_size) {
  struct layout layout = {0, tl_allocate(0, element_size, sizeof(struct number))};
  struct number next;
  long count;
  for (int used;
       sscanf(text, " %c%ld*%ld@%ld%n", &next.kind, &next.size, &count, &next.offset, &used) == 4;
       text += used) {
    for (; count > 0; count--, next.offset += next.size) layout.numbers[layout.count++] = next;
  }
  return layout;
}

static long double value_at(const struct record* r, const char* data, long k) {
  const struct number n = r->layout.numbers[k % r->layout.count];
  const char* p = data + k / r->layout.count * r->size + n.offset;
  long long integer = 0;
  if (n.kind != 'f') return memcpy(&integer, p, n.size < 8 ? n.size : 8), integer;
  if (n.size == sizeof(float)) return *(const float*)p;
  return n.size == sizeof(double) ? *(const double*)p : *(const long double*)p;
}

static long long wild_factor(long size) {
  const long long sign = draw(2) ? -1 : 1;
  return draw(8) == 0 ? 0 : sign * (1LL << draw(size < 4 ? 8 * size - 6 : 24));
}

static void store(char* p, struct number n, double real, long long integer) {
  if (n.kind == 'r') *p = (char)(0x3d + draw(3)); /* which make modest floats and doubles */
  if (n.kind == 'b') integer = (long long)draw(2);
  if (n.kind == 'i' || n.kind == 'b')
    memset(p, 0, n.size), memcpy(p, &integer, n.size < 8 ? n.size : 8);
  if (n.kind == 'f' && n.size == sizeof(float)) *(float*)p = (float)real;
  if (n.kind == 'f' && n.size == sizeof(double)) *(double*)p = real;
  if (n.kind == 'f' && n.size > (long)sizeof(double)) *(long double*)p = real;
}

/* Trials differ in whether indices count from 1, and whether rows leave room for any length. */
void tl_fill(void* data, long first, long count, long size, const char* text, long row, int role) {
  const struct layout layout = layout_from(text, size);
  const long least = index_limit > 1 && (trial.seed >> 41 & 1);
  long offset = least;
  for (long k = 0; k < count; k++) {
    const int is_diagonal = row > 0 && (first + k) / row == (first + k) % row;
    for (long j = 0; j < layout.count; j++) {
      const struct number n = layout.numbers[j];
      const long long factor = trial.wildness ? wild_factor(n.size) : 1;
      const double plain = 0.5 + draw(1 << 30) / (double)(1 << 30);
      const double real =
          (trial.wildness ? factor / 64.0 : 1) * plain + (is_diagonal ? 4.0 * row : 0);
      long long integer = factor * (1 + (long long)draw(99));
      if (role == TL_INDICES) integer = least + (long long)draw(index_limit - least);
      if (role == TL_OFFSETS) integer = offset;
      store((char*)data + k * size + n.offset, n, real, integer);
    }
    if (role == TL_OFFSETS && first + k >= 0)
      offset += trial.seed >> 42 & 1 ? index_limit : (long)draw(9);
  }
  if (version != ORIGINAL || input_count == MOST_BLOCKS) return;
  inputs[input_count].data = data;
  inputs[input_count++].copy = memcpy(tl_allocate(0, count, size), data, count * size);
}

void tl_record(const char* name, const void* data, long first, long count, long size,
               const char* layout) {
  struct record* r = &records[version][record_count[version]++];
  *r = (struct record){name,  memcpy(tl_allocate(0, count, size), data, count * size),
                       first, count,
                       size,  layout_from(layout, size),
                       -1};
  for (int k = 0; k < input_count && version == ORIGINAL; k++) {
    if (inputs[k].data == data) r->input = inputs[k].copy;
  }
}

void tl_expect_change(void) {
  struct record* r = &records[version][record_count[version] - 1];
  int k = 0;
  while (outputs[k].name && strcmp(outputs[k].name, r->name) != 0) k++;
  outputs[k].name = r->name, r->output = k;
}

static int agree(struct number n, long double x, long double y) {
  if (x == y || (isnan(x) && isnan(y))) return 1;
  const double tolerance = n.size == sizeof(float) ? 1e-2 : 1e-8;
  return tl_may_round && n.kind == 'f' &&
         (!isfinite(x) || fabsl(x - y) <= tolerance * (1 + fabsl(x)));
}

void compare(void) {
  for (int k = 0; k < record_count[ORIGINAL]; k++) {
    const struct record *old = &records[ORIGINAL][k], *new = &records[version][k];
    if (memcmp(old->data, new->data, old->count * old->size) == 0) continue;
    for (long at = 0; at < old->count * old->layout.count; at++) {
      const long double x = value_at(old, old->data, at), y = value_at(new, new->data, at);
      if (!agree(old->layout.numbers[at % old->layout.count], x, y))
        report_difference(old->name, old->first * old->layout.count + at, y, x);
    }
  }
}

/* A NaN agrees with any other, so the new values must not nearly all be NaN. */
static int shows_something(const struct record* r) {
  const long count = r->count * r->layout.count;
  long changed = 0, undefined = 0;
  for (long at = 0; at < count && 9 * changed <= count; at++) {
    const long double x = value_at(r, r->data, at);
    if (isnan(x) || (tl_may_round && isinf(x)))
      undefined++;
    else
      changed += !r->input || x != value_at(r, r->input, at);
  }
  return changed > 0 && undefined <= 9 * changed;
}

void finish_records(int counts) {
  for (int k = 0; counts && k < record_count[ORIGINAL]; k++) {
    const struct record* r = &records[ORIGINAL][k];
    if (r->output >= 0) outputs[r->output].is_shown = shows_something(r);
  }
  input_count = 0;
  memset(record_count, 0, sizeof record_count);
}

void count_what_was_shown(void) {
  for (int k = 0; outputs[k].name; k++) outputs[k].was_shown |= outputs[k].is_shown;
}

const char* unshown_output(void) {
  for (int k = 0; outputs[k].name; k++) {
    if (!outputs[k].was_shown) return outputs[k].name;
  }
  return NULL;
}
