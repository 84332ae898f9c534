/* Runs the versions of one nest on the same random data, and compares them: at ever larger sizes,
   then at sizes that those missed, then with overlapping pointers. It prints each run before it
   starts, so that the last line also explains a crash. */
#include <omp.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "driver.h"

enum { DRAWS = 400, WILD_TRIALS = 16 };
/* Random data may suit the sizes, and still make the original fail or the run-time check refuse. */
enum { MOST_MISHAPS = 6, SECONDS_OF_ORIGINAL = 20 };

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

struct trial trial;
int version;
long index_limit;
static unsigned long long state;

/* Of the trial that runs. A statement's grade grows with the lengths of its loops. */
static struct cost cost;
static char sizes[2048];
static int *grades, has_entered;

static int statements, *best_grades;

static sigjmp_buf before_original;
static int failures; /* of the original */

unsigned long draw(unsigned long limit) {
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
  tl_limit_indices(size);
  snprintf(sizes + strlen(sizes), sizeof sizes - strlen(sizes), "%s%s = %ld",
           *sizes ? ", " : " at ", name, size);
  return size;
}

void tl_limit_indices(long most) {
  if (most < index_limit) index_limit = most < 1 ? 1 : most;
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

void tl_enter(void) {
  has_entered = 1;
}

void mention(const char* words, const char* names) {
  snprintf(sizes + strlen(sizes), sizeof sizes - strlen(sizes), words, names);
  announce();
}

void report_difference(const char* name, long number, long double got, long double wanted) {
  printf("%s differs%s: number %ld of %s is %.17Lg, not %.17Lg\n", titles[version], sizes, number,
         name, got, wanted);
  exit(1);
}

enum { NEEDS_ROOM = 1, HAS_FAILED };

/* In any other version than the original, it ends the program. */
static void on_signal(int number, siginfo_t* details, void* context) {
  (void)context;
  if (version == ORIGINAL) {
    const int needs_room =
        (number == SIGSEGV || number == SIGBUS) && grow_towards(details->si_addr);
    siglongjmp(before_original, needs_room ? NEEDS_ROOM : HAS_FAILED);
  }
  signal(number, SIG_DFL), raise(number);
}

static int run_version(int wanted) {
  version = wanted, state = trial.seed, *sizes = 0, index_limit = 1L << 30;
  return tl_trial(version);
}

static int run_original(void) {
  const int outcome = sigsetjmp(before_original, 1);
  if (outcome != 0) finish_records(0), free_memory();
  if (outcome == HAS_FAILED) return failures++, alarm(0), 0;
  alarm(SECONDS_OF_ORIGINAL);
  const int suits = run_version(ORIGINAL);
  return alarm(0), suits;
}

static int run_versions(struct trial next) {
  trial = next, has_entered = 0;
  int suits = run_original();
  for (int other = REWRITTEN; other < VERSIONS && suits; other++) {
    suits = run_version(other);
    if (suits) compare();
  }
  version = VERSIONS;
  finish_records(suits), free_memory();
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
  if (merit > 0) count_what_was_shown();
  if (merit > typical_merit) typical = trial, typical_merit = merit;
  if (cost.work > largest_work) strcpy(largest, sizes), largest_work = cost.work;
}

/* Runs the first of some draws that suits. */
static void try_sizes(struct trial kind, int draws) {
  static unsigned long long seeds;
  const int earlier_failures = failures;
  for (int refusals = 0; draws-- > 0 && refusals + failures - earlier_failures < MOST_MISHAPS;) {
    kind.seed = 0x9e3779b97f4a7c15ull * ++seeds;
    if (!run_versions(kind)) continue;
    note_trial();
    if (has_entered || !grades[0]) return;
    refusals++;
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
  const int mishaps[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT, SIGILL, SIGTRAP, SIGALRM};
  for (size_t k = 0; k < sizeof mishaps / sizeof *mishaps; k++)
    sigaction(mishaps[k], &(struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO},
              NULL);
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
  if (failures && !best_grades[0])
    return puts("the original itself fails on the random data that were tried"), 1;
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
