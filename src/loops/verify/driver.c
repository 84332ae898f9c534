/* Runs the versions of one nest on the same random data, and compares them: at ever larger sizes,
   then at sizes that those missed, then with overlapping pointers. It prints each run before it
   starts, so that the last line also explains a crash. */
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ORIGINAL, REWRITTEN, REVERSED, VERSIONS };
enum { MARGIN = 4, DRAWS = 400, MOST_BLOCKS = 1024, PLACEMENTS = 7, WILD_TRIALS = 16 };

static const char* const titles[] = {"the original", "the rewritten nest",
                                     "the nest with its parallel loops reversed"};

/* Around the sides of tiles and vectors, and past the size at which threads start. */
static const long scales[] = {0, 1, 2, 3, 5, 11, 31, 33, 67, 131, 259, 521, 1031, 40009, 100003};
enum { SCALES = sizeof scales / sizeof *scales };

struct cost {
  double work, bytes;
};
/* The last resort is for a statement that has not run within the usual cost. */
static const struct cost usual = {4e7, 8e6}, last_resort = {4e9, 2.5e8};

struct block {
  const char* name;
  char* allocation;
  char* data;
  long first, count, size;
  int kind; /* 'f'loating, 'i'nteger, 'b'oolean or 'r'aw bytes */
  int is_compared, is_written;
  int output;        /* its place in `outputs`, if it is written */
  const char* input; /* what the data were before the nest ran, if that is known */
};

struct trial {
  enum { EVEN, LOPSIDED, SUGGESTED, MIXED } sizing;
  int index; /* of the scale, or of the suggestion */
  unsigned long long seed;
  int is_last_resort;
  int wildness; /* Unless it is 0, it seeds data of any sign and size, with zeros. */
  int overlap;  /* counts the placements of the pairs from 1 */
};

/* These the harness defines. It returns 0 for sizes that do not suit the nest. */
int tl_trial(int version);
extern const char* const tl_statements[];
extern const int tl_may_round, tl_suggestions, tl_pairs;

static struct block blocks[VERSIONS][MOST_BLOCKS];
static int block_count[VERSIONS], version;
static unsigned long long state;

/* Of the trial that runs. A statement's grade grows with the lengths of its loops. */
static struct trial trial;
static struct cost cost;
static char sizes[2048];
static int *grades, has_entered;

/* The data that the original was given, and copies of them. */
static struct {
  const void* data;
  char* copy;
} inputs[MOST_BLOCKS];
static int input_count;

/* What the nest writes. A trial shows something of it if the original leaves new numbers there. */
static struct {
  const char* name;
  int is_shown, was_shown;
} outputs[MOST_BLOCKS];

static int statements, *best_grades;

static unsigned long draw(unsigned long limit) {
  state = state * 6364136223846793005ull + 1442695040888963407ull;
  return (state >> 33) % limit;
}

static long size_near(long scale) {
  return scale + (scale == 0 ? 0 : draw(scale / 4 + 3));
}

long tl_size(const char* name, long most, const long* suggested) {
  long size = size_near(scales[trial.sizing < SUGGESTED ? trial.index : draw(SCALES)]);
  if (trial.sizing == LOPSIDED && draw(2)) size = draw(6);
  if (trial.sizing == SUGGESTED || (trial.sizing == MIXED && draw(2)))
    size = suggested[trial.index];
  if (size > most) size = most;
  snprintf(sizes + strlen(sizes), sizeof sizes - strlen(sizes), "%s%s = %ld",
           *sizes ? ", " : " at ", name, size);
  return size;
}

static void announce(void) {
  printf("%s crashed%s\n", titles[version], sizes);
  fflush(stdout);
}

int tl_accepts(double work, double bytes, const int* reached) {
  int is_wanted = trial.sizing < SUGGESTED || trial.overlap || trial.wildness;
  for (int s = 0; s < statements; s++) {
    grades[s] = reached[s];
    is_wanted |= reached[s] > best_grades[s] && !(trial.is_last_resort && best_grades[s]);
  }
  const struct cost most = trial.is_last_resort ? last_resort : usual;
  if (!is_wanted || work > most.work || bytes > most.bytes) return 0;
  cost = (struct cost){work, bytes};
  state += trial.wildness;
  return announce(), 1;
}

/* The run-time check, if there is one, has chosen the new loops. */
void tl_enter(void) {
  has_entered = 1;
}

static long double value_at(const struct block* b, long k) {
  const char* p = b->data + k * b->size;
  long long integer = 0;
  if (b->kind != 'f') return memcpy(&integer, p, b->size < 8 ? b->size : 8), integer;
  if (b->size == sizeof(float)) return *(const float*)p;
  return b->size == sizeof(double) ? *(const double*)p : *(const long double*)p;
}

static long long wild_factor(long size) {
  const long long sign = draw(2) ? -1 : 1;
  return draw(8) == 0 ? 0 : sign * (1LL << draw(size < 4 ? 8 * size - 6 : 24));
}

/* A heavy diagonal keeps factorisations finite. Raw bytes make modest floats and doubles. */
void tl_fill(void* data, long first, long count, long size, int kind, long row) {
  for (long k = 0; k < count; k++) {
    char* p = (char*)data + k * size;
    const int is_diagonal = row > 0 && (first + k) / row == (first + k) % row;
    const long long factor = trial.wildness ? wild_factor(size) : 1;
    const double plain = 0.5 + draw(1 << 30) / (double)(1 << 30);
    const double real =
        (trial.wildness ? factor / 64.0 : 1) * plain + (is_diagonal ? 4.0 * row : 0);
    const long long integer = kind == 'b' ? (long long)draw(2) : factor * (1 + (long long)draw(99));
    if (kind == 'r') *p = (char)(0x3d + draw(3));
    if (kind == 'i' || kind == 'b') memset(p, 0, size), memcpy(p, &integer, size < 8 ? size : 8);
    if (kind == 'f' && size == sizeof(float)) *(float*)p = (float)real;
    if (kind == 'f' && size == sizeof(double)) *(double*)p = real;
    if (kind == 'f' && size > (long)sizeof(double)) *(long double*)p = real;
  }
  char* copy = version == ORIGINAL && input_count < MOST_BLOCKS ? malloc(count * size) : NULL;
  if (!copy) return;
  inputs[input_count].data = data, inputs[input_count++].copy = memcpy(copy, data, count * size);
}

/* Zeroed memory that lasts until the comparison, for the offsets from `begin` up to `end`. */
void* tl_allocate(long begin, long end, long stride) {
  char* memory = calloc(end - begin + 2 * MARGIN, stride ? stride : 1);
  if (!memory || block_count[version] + 1 >= MOST_BLOCKS)
    puts("the data do not fit in memory"), exit(2);
  blocks[version][block_count[version]++] = (struct block){.allocation = memory};
  return memory + (MARGIN - begin) * stride;
}

void tl_record(const char* name, const void* data, long first, long count, long size, int kind) {
  struct block* b = &blocks[version][block_count[version]];
  char* copy = tl_allocate(0, count, size);
  *b = (struct block){name, b->allocation,   memcpy(copy, data, count * size), first, count, size,
                      kind, .is_compared = 1};
  for (int k = 0; k < input_count && version == ORIGINAL; k++) {
    if (inputs[k].data == data) b->input = inputs[k].copy;
  }
}

/* Of the block that was just recorded. The nest writes it, so some trial must change it. */
void tl_expect_change(void) {
  struct block* b = &blocks[version][block_count[version] - 1];
  b->is_written = 1;
  int k = 0;
  while (outputs[k].name && strcmp(outputs[k].name, b->name) != 0) k++;
  outputs[k].name = b->name, b->output = k;
}

/* If this is the pair's turn, aims both pointers into one block. A shape is the first offset that
   is used, the one after the last, and the stride. */
void tl_overlap(int pair, const char* names, void** a, const long* a_shape, void** b,
                const long* b_shape, long size, int kind) {
  if (!trial.overlap || (trial.overlap - 1) % tl_pairs != pair) return;
  const long a_count = (a_shape[1] - a_shape[0]) * a_shape[2] / size;
  const long b_count = (b_shape[1] - b_shape[0]) * b_shape[2] / size;
  const long shifts[PLACEMENTS] = {1, -1, 0, a_count - 1, 1 - b_count, a_count / 2, a_count};
  const long room = b_count + 1 + MARGIN * (a_shape[2] + b_shape[2]) / size;
  const long count = a_count + 2 * room, unit = kind == 'r' ? 1 : size;
  char* memory = tl_allocate(0, count, size);
  tl_fill(memory, 0, count * size / unit, unit, kind, 0);
  *a = memory + room * size - a_shape[0] * a_shape[2];
  *b = memory + (room + shifts[(trial.overlap - 1) / tl_pairs]) * size - b_shape[0] * b_shape[2];
  snprintf(sizes + strlen(sizes), sizeof sizes - strlen(sizes), " with %s in one block", names);
  announce();
}

static int agree(const struct block* b, long double x, long double y) {
  if (x == y || (isnan(x) && isnan(y))) return 1;
  const double tolerance = b->size == sizeof(float) ? 1e-2 : 1e-8;
  return tl_may_round && b->kind == 'f' &&
         (!isfinite(x) || fabsl(x - y) <= tolerance * (1 + fabsl(x)));
}

/* A NaN agrees with any other, so the new values must not nearly all be NaN. */
static int shows_something(const struct block* after) {
  struct block before = *after;
  before.data = (char*)after->input;
  long changed = 0, undefined = 0;
  for (long at = 0; at < after->count && 9 * changed <= after->count; at++) {
    const long double x = value_at(after, at);
    if (isnan(x) || (tl_may_round && isinf(x)))
      undefined++;
    else
      changed += !before.data || x != value_at(&before, at);
  }
  return changed > 0 && undefined <= 9 * changed;
}

static void compare(void) {
  for (int k = 0; k < block_count[ORIGINAL]; k++) {
    const struct block *old = &blocks[ORIGINAL][k], *new = &blocks[version][k];
    for (long at = 0; old->is_compared && at < old->count; at++) {
      const long double x = value_at(old, at), y = value_at(new, at);
      if (agree(old, x, y)) continue;
      printf("%s differs%s: number %ld of %s is %.17Lg, not %.17Lg\n", titles[version], sizes,
             old->first + at, old->name, y, x);
      exit(1);
    }
  }
}

static int run_versions(struct trial next) {
  int suits = 1;
  trial = next, has_entered = 0;
  for (version = ORIGINAL; version < VERSIONS && suits; version++) {
    state = trial.seed, *sizes = 0;
    suits = tl_trial(version);
    if (suits && version != ORIGINAL) compare();
  }
  for (int k = 0; suits && k < block_count[ORIGINAL]; k++) {
    const struct block* b = &blocks[ORIGINAL][k];
    if (b->is_written) outputs[b->output].is_shown = shows_something(b);
  }
  while (input_count > 0) free(inputs[--input_count].copy);
  for (int v = 0; v < VERSIONS; v++) {
    while (block_count[v] > 0) free(blocks[v][--block_count[v]].allocation);
  }
  return suits;
}

static int trials, overlaps;
/* Of the trials in which the new loops ran: the largest, and a small one that reaches most. */
static char largest[sizeof sizes];
static double largest_work = -1;
static struct trial typical;
static int typical_merit;

static void note_trial(void) {
  int merit = 0;
  trials++;
  if (!has_entered) return;
  for (int s = 0; s < statements; s++) {
    if (grades[s] > best_grades[s]) best_grades[s] = grades[s];
    merit += grades[s] < 2 ? grades[s] : 2;
  }
  for (int k = 0; merit > 0 && outputs[k].name; k++) outputs[k].was_shown |= outputs[k].is_shown;
  if (merit > typical_merit) typical = trial, typical_merit = merit;
  if (cost.work > largest_work) strcpy(largest, sizes), largest_work = cost.work;
}

/* Runs the first of some draws that suits. */
static void try_sizes(struct trial kind, int draws) {
  static unsigned long long seeds;
  while (draws-- > 0) {
    kind.seed = 0x9e3779b97f4a7c15ull * ++seeds;
    if (!run_versions(kind)) continue;
    note_trial();
    return;
  }
}

static void try_overlaps(void) {
  struct cost spent = {0, 0};
  while (overlaps < PLACEMENTS * tl_pairs && spent.work < 4 * usual.work &&
         spent.bytes < 16 * usual.bytes) {
    typical.overlap = overlaps + 1;
    if (!run_versions(typical)) return;
    overlaps++, spent.work += cost.work, spent.bytes += cost.bytes;
  }
}

static int names_idle_statements(void) {
  int idle = 0;
  for (int s = 0; s < statements; s++) {
    if (best_grades[s]) continue;
    printf("%s%s", idle++ ? ", " : "no sizes were found at which the new loops repeat ",
           tl_statements[s]);
  }
  if (idle)
    puts(
        ": they must suit the arrays and the run-time check, and fit in 250 MB and 4 billion "
        "instances");
  return idle;
}

static const char* unshown_output(void) {
  for (int k = 0; outputs[k].name; k++) {
    if (!outputs[k].was_shown) return outputs[k].name;
  }
  return NULL;
}

/* Wild data may break what the nest takes for granted, so they come only if others show nothing. */
static void try_wild_data(void) {
  struct trial kind = typical;
  for (int k = 0; k < WILD_TRIALS && unshown_output(); k++) {
    kind.wildness = k + 1;
    if (run_versions(kind)) note_trial();
  }
}

int main(void) {
  if (omp_get_max_threads() < 2) omp_set_num_threads(2);
  while (tl_statements[statements]) statements++;
  if (statements == 0) return puts("the new loops run no statement at any size"), 1;
  grades = calloc(statements, sizeof *grades), best_grades = calloc(statements, sizeof *grades);
  for (int k = 0; k < 2 * SCALES && (k == 0 || *sizes); k++)
    try_sizes((struct trial){k % 2 ? LOPSIDED : EVEN, k / 2}, DRAWS);
  for (int k = 0; k < 2 * tl_suggestions; k++) {
    struct trial kind = {SUGGESTED, k % tl_suggestions, .is_last_resort = k >= tl_suggestions};
    try_sizes(kind, 1);
    kind.sizing = MIXED;
    try_sizes(kind, 10 * DRAWS);
  }
  if (names_idle_statements()) return 1;
  try_wild_data();
  if (unshown_output())
    return printf("no trial gave %s new values other than NaN\n", unshown_output()), 1;
  try_overlaps();

  printf("the same results%s in %d trial%s%s%s",
         tl_may_round ? ", but for rounding," : ", bit for bit,", trials, trials == 1 ? "" : "s",
         *largest ? ", the largest" : "", largest);
  if (overlaps) printf(", and in %d with overlapping pointers", overlaps);
  return puts(""), 0;
}
