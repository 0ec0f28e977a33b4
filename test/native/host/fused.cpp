// The addon's own fma against glibc's, which is correctly rounded.
#include "../../../native/platform/fused.hpp"

#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include "../expect.hpp"

namespace {

using safe_sycl::platform::fused_multiply_add;

template <class Float>
bool agrees(Float a, Float b, Float c) {
  const Float found = fused_multiply_add(a, b, c);
  const Float wanted = std::fma(a, b, c);
  if (std::isnan(wanted)) return std::isnan(found);
  if (found == wanted && std::signbit(found) == std::signbit(wanted)) return true;
  std::printf("fma(%a, %a, %a) is %a, not %a\n", a, b, c, wanted, found);
  return false;
}

template <class Float>
bool agrees_at_edges() {
  using Limits = std::numeric_limits<Float>;
  std::vector<Float> edges{Limits::quiet_NaN()};
  for (const Float size :
       {Float{0}, Float{0.5}, Float{1}, Float{1.5}, Float{2}, Limits::epsilon(),
        Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity()}) {
    for (const Float towards : {Float{0}, size, Limits::infinity()}) {
      edges.insert(edges.end(), {std::nextafter(size, towards), -std::nextafter(size, towards)});
    }
  }
  for (const Float a : edges) {
    for (const Float b : edges) {
      for (const Float c : edges) {
        if (!agrees(a, b, c)) return false;
      }
    }
  }
  return true;
}

// Few bits that are set, or few that are clear, make ties and near ties. An addend of about the
// product's size makes carries and cancellations.
template <class Float>
bool agrees_at_random() {
  using Limits = std::numeric_limits<Float>;
  std::mt19937_64 random(1);
  const auto between = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  const auto with_exponent = [&](int exponent) {
    std::uint64_t bits = random();
    for (int i = between(0, 6); i > 0; --i) bits &= random();
    if (between(0, 1) == 0) bits = ~bits;
    const auto fraction = static_cast<Float>(bits >> (65 - Limits::digits)) * Limits::epsilon();
    return std::ldexp(between(0, 1) == 0 ? 1 + fraction : -1 - fraction, exponent);
  };
  constexpr int least = Limits::min_exponent - Limits::digits;
  for (int i = 0; i < 1'000'000; ++i) {
    const int first = between(least, Limits::max_exponent);
    const int product = between(least - Limits::digits, Limits::max_exponent + 2);
    const Float a = with_exponent(first);
    const Float b = with_exponent(product - first);
    const Float c = with_exponent(product + between(-3 * Limits::digits, 3 * Limits::digits));
    if (!agrees(a, b, c) || !agrees(a, b, -a * b)) return false;
  }
  return true;
}

}  // namespace

TEST_CASE(f32_at_the_edges) { EXPECT(agrees_at_edges<float>()); }
TEST_CASE(f64_at_the_edges) { EXPECT(agrees_at_edges<double>()); }
TEST_CASE(f32_at_random) { EXPECT(agrees_at_random<float>()); }
TEST_CASE(f64_at_random) { EXPECT(agrees_at_random<double>()); }
