/* What the parts of the driver share. */
#pragma once

#include "tl_harness.h"

enum { ORIGINAL, REWRITTEN, REVERSED, VERSIONS };
enum { MARGIN = 4, MOST_BLOCKS = 1024, PLACEMENTS = 7 };

struct trial {
  enum { EVEN, LOPSIDED, SUGGESTED, MIXED } sizing;
  int index; /* of the scale, or of the suggestion */
  unsigned long long seed;
  int is_last_resort;
  int wildness; /* Unless it is 0, it seeds data of any sign and size, with zeros. */
  int overlap;  /* counts the placements of the pairs from 1 */
};

/* trials.c */
extern struct trial trial;
extern int version;
extern long index_limit;
unsigned long draw(unsigned long limit);
/* Adds to the description of the trial. */
void mention(const char* words, const char* names);
_Noreturn void report_difference(const char* name, long number, long double got,
                                 long double wanted);

/* memory.c */
/* Whether the address lies near a reserved array, whose capacity it has then raised. */
int grow_towards(const void* address);
void free_memory(void);

/* data.c */
/* Of the version that has just run, with the original. */
void compare(void);
/* Notes whether the original has left new numbers in what it writes, and forgets the records. */
void finish_records(int counts);
void count_what_was_shown(void);
/* Null if every output has been given new numbers in a trial that counts. */
const char* unshown_output(void);
