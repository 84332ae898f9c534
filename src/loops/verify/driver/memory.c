/* The memory of a trial. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "driver.h"

enum { FIRST_CAPACITY = 1024, MOST_RESERVES = 64, LARGEST_PAGE = 1 << 16 };
/* Address space on each side of a reserved array. All of it traps, but for the capacity. */
static const long reach = 1L << 33;

static void* allocations[VERSIONS * MOST_BLOCKS];
static int allocation_count;

static struct {
  char* middle;
  long capacity;
} reserves[MOST_RESERVES];

static _Noreturn void run_out(void) {
  puts("the data do not fit in memory"), exit(2);
}

void* tl_allocate(long begin, long end, long stride) {
  char* memory = calloc(end - begin + 2 * MARGIN, stride ? stride : 1);
  if (!memory || allocation_count == VERSIONS * MOST_BLOCKS) run_out();
  allocations[allocation_count++] = memory;
  return memory + (MARGIN - begin) * stride;
}

void free_memory(void) {
  while (allocation_count > 0) free(allocations[--allocation_count]);
}

long tl_capacity(int number) {
  if (number >= MOST_RESERVES) run_out();
  return reserves[number].capacity ? reserves[number].capacity : FIRST_CAPACITY;
}

/* The array ends where a page does, so that the next element traps. */
void* tl_reserve(int number, long stride) {
  const long bytes = tl_capacity(number) * stride;
  char* const old = reserves[number].middle;
  char* const space =
      mmap(old ? old - reach : 0, 2 * reach, PROT_NONE,
           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (old ? MAP_FIXED : 0), -1, 0);
  const long open = ((bytes + bytes / 4) / LARGEST_PAGE + 1) * LARGEST_PAGE;
  if (space == MAP_FAILED || open > reach ||
      mprotect(space + reach - open, open, PROT_READ | PROT_WRITE) != 0)
    run_out();
  reserves[number].middle = space + reach;
  return space + reach - bytes;
}

int grow_towards(const void* address) {
  for (int k = 0; k < MOST_RESERVES; k++) {
    if (!reserves[k].middle || labs((long)address - (long)reserves[k].middle) >= reach / 64)
      continue;
    if (tl_capacity(k) >= 1 << 22) return 0;
    reserves[k].capacity = 4 * tl_capacity(k);
    return 1;
  }
  return 0;
}

/* In every other trial the rows descend. */
char* tl_rows(char* pointers, long count, long spacing, long begin, long end, long stride,
              int container) {
  char* const rows = tl_allocate(0, count * (end - begin), stride);
  for (long k = 0; k < count; k++) {
    char** const words = (char**)(pointers + k * spacing);
    words[0] = rows + ((trial.seed >> 40 & 1 ? count - 1 - k : k) * (end - begin) - begin) * stride;
    if (container == 'v') words[1] = words[2] = words[0] + end * stride;
    if (container == 's') words[1] = (char*)end;
  }
  return rows;
}

static int is_turn_of(int pair) {
  return trial.overlap && (trial.overlap - 1) % tl_pairs == pair;
}

void tl_overlap(int pair, const char* names, void** a, const long* a_shape, void** b,
                const long* b_shape, long size, const char* layout) {
  if (!is_turn_of(pair)) return;
  const long a_count = (a_shape[1] - a_shape[0]) * a_shape[2] / size;
  const long b_count = (b_shape[1] - b_shape[0]) * b_shape[2] / size;
  const long shifts[PLACEMENTS] = {1, -1, 0, a_count - 1, 1 - b_count, a_count / 2, a_count};
  const long room = b_count + 1 + MARGIN * (a_shape[2] + b_shape[2]) / size;
  const long count = a_count + 2 * room;
  char* memory = tl_allocate(0, count, size);
  tl_fill(memory, 0, count, size, layout, 0, TL_VALUES);
  *a = memory + room * size - a_shape[0] * a_shape[2];
  *b = memory + (room + shifts[(trial.overlap - 1) / tl_pairs]) * size - b_shape[0] * b_shape[2];
  mention(" with %s in one block", names);
}

void tl_share_rows(int pair, const char* name, char* pointers, long count, long spacing) {
  if (!is_turn_of(pair) || count < 2) return;
  const long from = (trial.overlap - 1) / tl_pairs * (count - 1) / PLACEMENTS;
  memcpy(pointers + (count - 1) * spacing, pointers + from * spacing, sizeof(void*));
  mention(" with two rows of %s in one place", name);
}
