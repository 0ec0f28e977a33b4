// Uniform random integers of any safe integer type, for the host:
//
//   std::mt19937_64 engine{seed};
//   uniform_int_distribution<u128> any;
//   uniform_int_distribution die{u8{1}, u8{6}};
#pragma once

#include <cstdint>
#include <limits>
#include <random>
#include <safe_numbers/detail/evaluate.hpp>
#include <safe_numbers/detail/rules/multiples.hpp>
#include <safe_numbers/iostream.hpp>
#include <safe_numbers/limits.hpp>

namespace safe_numbers {
namespace detail {

// From 0 to `top` inclusive.
template <raw_unsigned T, class Engine>
T draw_up_to(T top, Engine& engine) {
  using draw = std::uniform_int_distribution<std::uint64_t>;
  if constexpr (is_wide<T>) {
    if (top.high == 0) return draw_up_to(top.low, engine);
    // Drawing both limbs again keeps the odds even, and at least half of all draws are kept.
    for (;;) {
      const std::uint64_t high = draw{0, top.high}(engine);
      const T candidate{high, draw{}(engine)};
      if (candidate <= top) return candidate;
    }
  } else {
    return static_cast<T>(draw{0, top}(engine));
  }
}

// A distribution is written and read in decimal, whatever the stream was set to.
class plain_decimal {
 public:
  explicit plain_decimal(std::ios_base& stream)
      : stream_(stream), flags_(stream.flags(std::ios_base::dec | std::ios_base::skipws)) {
    stream.width(0);
  }
  ~plain_decimal() { stream_.flags(flags_); }
  plain_decimal(const plain_decimal&) = delete;
  plain_decimal& operator=(const plain_decimal&) = delete;

 private:
  std::ios_base& stream_;
  std::ios_base::fmtflags flags_;
};

}  // namespace detail

template <detail::safe_integer T>
class uniform_int_distribution {
 public:
  using result_type = T;

  class param_type {
   public:
    using distribution_type = uniform_int_distribution;

    param_type() noexcept : param_type(std::numeric_limits<T>::min()) {}

    // Both ends are included.
    explicit param_type(T low, T high = std::numeric_limits<T>::max(), location where = {})
        : low_(low), high_(high) {
      detail::check(high < low, where, [] {
        return detail::failure{error_kind::invalid_argument,
                               "uniform_int_distribution requires min <= max"};
      });
    }

    [[nodiscard]] T a() const noexcept { return low_; }
    [[nodiscard]] T b() const noexcept { return high_; }

    bool operator==(const param_type&) const = default;

   private:
    T low_;
    T high_;
  };

  uniform_int_distribution() = default;
  explicit uniform_int_distribution(T low, T high = std::numeric_limits<T>::max(),
                                    location where = {})
      : ends_(low, high, where) {}
  explicit uniform_int_distribution(const param_type& ends) noexcept : ends_(ends) {}

  template <std::uniform_random_bit_generator Engine>
  T operator()(Engine& engine) const {
    return (*this)(engine, ends_);
  }

  template <std::uniform_random_bit_generator Engine>
  T operator()(Engine& engine, const param_type& ends) const {
    namespace rules = detail::rules;
    // The distance and the sum may wrap a signed type; together they land within the ends.
    const raw distance = detail::inspect<rules::abs_diff>(ends.a(), ends.b());
    const auto offset = detail::draw_up_to(static_cast<detail::unsigned_t<raw>>(distance), engine);
    return detail::from_raw<T>(
        rules::add::apply(detail::raw_of(ends.a()), static_cast<raw>(offset)).value);
  }

  [[nodiscard]] param_type param() const noexcept { return ends_; }
  void param(const param_type& ends) noexcept { ends_ = ends; }
  [[nodiscard]] T a() const noexcept { return ends_.a(); }
  [[nodiscard]] T b() const noexcept { return ends_.b(); }
  [[nodiscard]] T min() const noexcept { return a(); }
  [[nodiscard]] T max() const noexcept { return b(); }
  void reset() noexcept {}

  bool operator==(const uniform_int_distribution&) const = default;

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                                      const uniform_int_distribution& source) {
    const detail::plain_decimal format{out};
    return out << source.a() << out.widen(' ') << source.b();
  }

  // Text that is not an interval of T sets failbit and changes nothing.
  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in,
                                                      uniform_int_distribution& target) {
    const detail::plain_decimal format{in};
    raw low{};
    raw high{};
    if (!detail::extract_integer(in, low) || !detail::extract_integer(in, high)) return in;
    const param_type whole;
    if (detail::raw_of(whole.a()) <= low && low <= high && high <= detail::raw_of(whole.b())) {
      target.param(param_type{detail::from_raw<T>(low), detail::from_raw<T>(high)});
    } else {
      in.setstate(std::ios_base::failbit);
    }
    return in;
  }

 private:
  using raw = typename T::raw_type;

  param_type ends_;
};

}  // namespace safe_numbers
