#include "dist/numbering.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include <treadle/core/error.hpp>
#include <treadle/scan/sort.hpp>

#include "sparse/csr/assemble.hpp"

namespace treadle::detail {
namespace {

/// The distinct ones among some indices, and the place of each. A bitmap of their range saves
/// sorting and searching, unless it would be larger than their list.
class GhostSet {
 public:
  /// `list(visit)` calls `visit(index)` for each.
  template <class List>
  GhostSet(const List& list, const Team& team) {
    std::int64_t count = 0;
    std::int64_t most = 0;
    list([&](std::int64_t index) {
      ++count;
      least_ = std::min(least_, index);
      most = std::max(most, index);
    });
    if (count == 0) return;
    if (const std::int64_t words = (most - least_) / kBits + 1; words <= count) {
      mark(list, words);
      return;
    }
    sorted.reserve(count);
    list([&](std::int64_t index) { sorted.push_back(index); });
    radix_sort(sorted, {.threads = team.size()});
    sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
  }

  std::int64_t place_of(std::int64_t index) const {
    if (words_.empty()) return std::ranges::lower_bound(sorted, index) - sorted.begin();
    const Word& word = words_[word_of(index)];
    return word.before + std::popcount(word.bits & (bit_of(index) - 1));
  }

  std::vector<std::int64_t> sorted;

 private:
  static constexpr std::int64_t kBits = 64;

  struct Word {
    std::uint64_t bits = 0;
    std::int64_t before = 0;  // the bits that are set in all earlier words
  };

  std::uint64_t word_of(std::int64_t index) const {
    return static_cast<std::uint64_t>(index - least_) / kBits;
  }
  std::uint64_t bit_of(std::int64_t index) const {
    return std::uint64_t{1} << (static_cast<std::uint64_t>(index - least_) % kBits);
  }

  template <class List>
  void mark(const List& list, std::int64_t words) {
    words_.resize(words);
    list([&](std::int64_t index) { words_[word_of(index)].bits |= bit_of(index); });
    for (std::int64_t w = 0; w < words; ++w) {
      words_[w].before = std::ssize(sorted);
      for (std::uint64_t bits = words_[w].bits; bits != 0; bits &= bits - 1)
        sorted.push_back(least_ + w * kBits + std::countr_zero(bits));
    }
  }

  std::int64_t least_ = std::numeric_limits<std::int64_t>::max();
  std::vector<Word> words_;
};

template <class Index>
struct IndexRun {
  std::span<const Index> global;
  std::int32_t* local;
};

/// Numbers the short runs in which all indices are owned, on vector lanes, and returns the others.
template <class Index>
std::vector<IndexRun<Index>> localise_owned(const IndexMap& owned,
                                            std::span<const IndexRun<Index>> lists) {
  constexpr std::size_t kRun = 256;
  const auto bound = [](std::int64_t index) {
    return static_cast<Index>(std::min<std::int64_t>(index, std::numeric_limits<Index>::max()));
  };
  const Index first = bound(owned.first());
  const Index end = bound(owned.first() + owned.owned());
  std::vector<IndexRun<Index>> mixed;
  for (const auto& [global, local] : lists) {
    for (std::size_t k = 0; k < global.size(); k += kRun) {
      const auto run = global.subspan(k, std::min(kRun, global.size() - k));
      Index signs = 0;
      for (const Index index : run) signs |= (index - first) | (end - 1 - index);
      if (signs < 0) {
        mixed.push_back({run, local + k});
      } else {
        std::ranges::transform(run, local + k,
                               [=](Index i) { return static_cast<std::int32_t>(i - first); });
      }
    }
  }
  return mixed;
}

template <class Index>
IndexMap localise_all(const IndexMap& owned, std::span<const IndexRun<Index>> lists,
                      const Team& team) {
  const std::vector<IndexRun<Index>> mixed = localise_owned(owned, lists);
  const auto list_foreign = [&](const auto& visit) {
    for (const IndexRun<Index>& run : mixed) {
      for (const Index index : run.global) {
        if (!owned.owns(index)) visit(index);
      }
    }
  };
  GhostSet ghosts(list_foreign, team);
  check_indexable(owned.owned() + std::ssize(ghosts.sorted));
  for (const auto& [global, local] : mixed) {
    std::ranges::transform(global, local, [&](Index index) {
      return static_cast<std::int32_t>(owned.owns(index) ? index - owned.first()
                                                         : owned.owned() + ghosts.place_of(index));
    });
  }
  return owned.with_ghosts(std::move(ghosts.sorted));
}

}  // namespace

void check_indexable(std::int64_t count) {
  if (count <= kMaxDimension) return;
  throw Error(fmt::format("a rank would work with {} entries of a vector, and can index {}", count,
                          kMaxDimension));
}

template <class Index>
// NOLINTNEXTLINE(*-non-const-parameter): written through the IndexRun
IndexMap localise(const IndexMap& owned, std::span<const Index> global, std::int32_t* local,
                  const Team& team) {
  return localise_all<Index>(owned, std::array{IndexRun<Index>{global, local}}, team);
}

Localised localise_both(const IndexMap& owned, std::span<const std::int64_t> first,
                        std::span<const std::int64_t> second, const Team& team) {
  using List = IndexRun<std::int64_t>;
  Localised out{owned, Buffer<std::int32_t>(std::ssize(first)),
                Buffer<std::int32_t>(std::ssize(second))};
  out.map = localise_all<std::int64_t>(
      owned, std::array{List{first, out.first.data()}, List{second, out.second.data()}}, team);
  return out;
}

template IndexMap localise(const IndexMap&, std::span<const std::int32_t>, std::int32_t*,
                           const Team&);
template IndexMap localise(const IndexMap&, std::span<const std::int64_t>, std::int32_t*,
                           const Team&);

}  // namespace treadle::detail
