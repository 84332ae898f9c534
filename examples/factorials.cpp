// Factorials are the running products of 1, 2, 3... Modulo a prime, they and their inverses give
// any binomial coefficient in two multiplications.
#include <cstdint>
#include <iostream>
#include <numeric>
#include <vector>

#include <treadle/scan/scan.hpp>

int main() {  // NOLINT(bugprone-exception-escape): an error should end the example
  std::vector<std::uint64_t> small(20);
  std::iota(small.begin(), small.end(), 1);
  treadle::inclusive_scan(small, small, treadle::Product{});
  std::cout << "20! = " << small.back() << '\n';

  constexpr std::uint64_t kPrime = 1'000'003;
  const auto times = [](std::uint64_t a, std::uint64_t b) { return a * b % kPrime; };
  std::vector<std::uint64_t> factorial(kPrime);
  std::iota(factorial.begin(), factorial.end(), 1);
  treadle::exclusive_scan(factorial, factorial, 1, times);

  // Wilson's theorem: n! (p - 1 - n)! is 1 or -1 modulo p.
  const auto inverse_factorial = [&](std::uint64_t n) {
    return times(factorial[kPrime - 1 - n], n % 2 == 1 ? 1 : kPrime - 1);
  };
  const std::uint64_t choices =
      times(factorial[20], times(inverse_factorial(7), inverse_factorial(13)));
  std::cout << "20 choose 7 = " << choices << '\n';

  const bool right = small[5] == 720 && small.back() == 2'432'902'008'176'640'000 &&
                     factorial.back() == kPrime - 1 && choices == 77'520;
  return right ? 0 : 1;
}
