#include <cstring>
#include <vector>

#include "io/bytes/byte_order.hpp"
#include "io/formats/petsc.hpp"
#include "sparse/csr/assemble.hpp"

namespace treadle::detail {
namespace {

/// `element(k)` for each k, as a Stored whose parts have the size of a Part.
template <class Stored, class Part = Stored, class Element>
Contents big_endian(std::int64_t count, Element element) {
  return {"", count, [=](std::int64_t begin, std::int64_t end) {
            std::string bytes((end - begin) * sizeof(Stored), '\0');
            for (std::int64_t k = begin; k < end; ++k) {
              const auto value = static_cast<Stored>(element(k));
              std::memcpy(&bytes[(k - begin) * sizeof value], &value, sizeof value);
            }
            if (kIsLittleEndian) swap_byte_order(bytes, sizeof(Part));
            return bytes;
          }};
}

/// With 64 bits only where the file's `largest` integer needs them, since a usual build has 32.
template <class Element>
Contents petsc_integers(std::int64_t largest, std::int64_t count, Element element) {
  return largest <= kMaxDimension ? big_endian<std::int32_t>(count, element)
                                  : big_endian<std::int64_t>(count, element);
}

/// The last of the numbers is the count of values.
std::string petsc_header(const std::vector<std::int64_t>& numbers) {
  const Contents all =
      petsc_integers(numbers.back(), std::ssize(numbers), [&](auto k) { return numbers[k]; });
  return all.encode(0, all.items);
}

template <Scalar T>
Contents petsc_values(const T* values, std::int64_t count) {
  return big_endian<Wide<T>, double>(count, [=](std::int64_t k) { return values[k]; });
}

}  // namespace

template <Scalar T>
Contents as_petsc(const Rows<T>& a) {
  const std::int64_t entries = a.nonzeros();
  return joined(petsc_header({kPetscMat, a.rows, a.cols, entries}),
                {petsc_integers(entries, a.rows, [=](std::int64_t i) { return a.length(i); }),
                 petsc_integers(entries, entries, [=](std::int64_t k) { return a.columns[k]; }),
                 petsc_values(a.values, entries)});
}

template <Scalar T>
Contents as_petsc(std::span<const T> vector) {
  return joined(petsc_vec_header(std::ssize(vector)),
                {petsc_values(vector.data(), std::ssize(vector))});
}

std::string petsc_vec_header(std::int64_t length) {
  return petsc_header({kPetscVec, length});
}

#define TREADLE_INSTANTIATE(T)                \
  template Contents as_petsc(const Rows<T>&); \
  template Contents as_petsc(std::span<const T>);
TREADLE_FOR_EACH_SCALAR(TREADLE_INSTANTIATE)

}  // namespace treadle::detail
