/* What the driver offers the harness of a nest, and what it needs of it.

   A layout lists the numbers in an element, as in "f8*3@0 i4*1@24": their kind, bytes, count and
   offset. The kinds are 'f'loating, 'i'nteger, 'b'oolean and 'r'aw bytes. */
#ifdef __cplusplus
extern "C" {
#endif

/* Returns 0 for sizes that do not suit the nest. */
int tl_trial(int version);
extern const char* const tl_statements[];
extern const int tl_may_round, tl_suggestions, tl_pairs;

long tl_size(const char* name, long most, const long* suggested);
int tl_accepts(double work, double bytes, const int* grades);
/* The run-time check, if there is one, has chosen the new loops. */
void tl_enter(void);

/* Zeroed memory that lasts until the comparison, for the offsets from `begin` up to `end`. */
void* tl_allocate(long begin, long end, long stride);
/* The same for an array whose reach is not known, from minus a quarter of its capacity up to that.
   If the original goes further, the capacity grows and the trial starts again. */
void* tl_reserve(int number, long stride);
long tl_capacity(int number);
/* Gives each of `count` pointers a row, and returns the first byte of them all. A container also
   gets its size: as a pointer if it is a 'v'ector, and as a number if it is a 's'pan. */
char* tl_rows(char* pointers, long count, long spacing, long begin, long end, long stride,
              int container);

/* Indices stay below every size of the trial and below `most`. Offsets ascend. */
enum { TL_VALUES, TL_INDICES, TL_OFFSETS };
void tl_limit_indices(long most);
/* A matrix with rows of length `row` gets a heavy diagonal, which keeps factorisations finite. */
void tl_fill(void* data, long first, long count, long size, const char* layout, long row, int role);
void tl_record(const char* name, const void* data, long first, long count, long size,
               const char* layout);
/* Of the block that was just recorded. The nest writes it, so some trial must change it. */
void tl_expect_change(void);

/* If this is the pair's turn, aims both pointers into one block. A shape is the first offset that
   is used, the one after the last, and the stride. */
void tl_overlap(int pair, const char* names, void** a, const long* a_shape, void** b,
                const long* b_shape, long size, const char* layout);
/* The same for the rows of one table. */
void tl_share_rows(int pair, const char* name, char* pointers, long count, long spacing);

#ifdef __cplusplus
}

/* As libstdc++ and libc++ lay out a vector and a span. */
template <class Container>
void tl_resize(const Container& container, long size) {
  const void** words = (const void**)&container;
  if (sizeof container == 3 * sizeof *words) words[1] = words[2] = container.data() + size;
  if (sizeof container == 2 * sizeof *words) words[1] = (const void*)size;
}
#endif
