// The built-in kernels' own code, with rules that check nothing.
#include <cstdint>
#include <functional>

#include "lean.hpp"

namespace safe_numbers::builtin {

template <class Operation>
struct unchecked {
  template <class T>
  static outcome<T> apply(T a, T b) {
    if constexpr (raw_float<T>) {
      return {Operation{}(a, b)};
    } else {
      return {
          static_cast<T>(Operation{}(static_cast<modular_t<T>>(a), static_cast<modular_t<T>>(b)))};
    }
  }
  template <class T>
  static failure explain(T /*a*/, T /*b*/) {
    return {};
  }
};

#define UNCHECKED(name, operation, T)                \
  using name = lean<unchecked<std::operation<>>, T>; \
  SAFE_NUMBERS_KERNEL(name, result, a, b, a_scalar, b_scalar)
#define ARITHMETIC(type, T)        \
  UNCHECKED(add_##type, plus, T);  \
  UNCHECKED(sub_##type, minus, T); \
  UNCHECKED(mul_##type, multiplies, T)

ARITHMETIC(u8, std::uint8_t);
ARITHMETIC(u16, std::uint16_t);
ARITHMETIC(u32, std::uint32_t);
ARITHMETIC(u64, std::uint64_t);
ARITHMETIC(u128, uint128_t);
ARITHMETIC(i8, std::int8_t);
ARITHMETIC(i16, std::int16_t);
ARITHMETIC(i32, std::int32_t);
ARITHMETIC(i64, std::int64_t);
ARITHMETIC(i128, int128_t);
ARITHMETIC(f32, float);
ARITHMETIC(f64, double);
UNCHECKED(div_f32, divides, float);
UNCHECKED(div_f64, divides, double);

struct copy {
  static constexpr bool checks_no_index = true;

  void operator()(sycl::id<1> item, in<std::uint64_t> a, out<std::uint64_t> result) const {
    store(result.data(), item, load<chunk_length<std::uint64_t>>(a.data(), item));
  }
};
SAFE_NUMBERS_KERNEL(copy, a, result);

}  // namespace safe_numbers::builtin
