// Uniform random integers of any safe, built-in or 128-bit integer type, for the host:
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

template <class T = int>
  requires detail::safe_integer<T> || detail::unchecked_integer<T>
class uniform_int_distribution {
  // T itself, except that __int128 is computed on as int128_t or uint128_t.
  using number = detail::argument_t<T>;
  using raw = detail::basis_t<number>;
  using limits = std::numeric_limits<number>;

  static raw to_raw(T x) noexcept { return detail::raw_of(detail::as_argument(x)); }
  static T from_raw(raw x) { return static_cast<T>(detail::from_raw<number>(x)); }

 public:
  using result_type = T;

  class param_type {
   public:
    using distribution_type = uniform_int_distribution;

    // All of a safe type. Any other starts at 0, as it does in <random>.
    param_type() noexcept
        : low_(from_raw(detail::safe_integer<T> ? detail::raw_of(limits::min()) : raw{0})),
          high_(static_cast<T>(limits::max())) {}

    // Both ends are included.
    explicit param_type(T low, T high = static_cast<T>(limits::max()), location where = {})
        : low_(low), high_(high) {
      detail::check(high < low, where, [] {
        return detail::failure{error_kind::invalid_argument,
                               "uniform_int_distribution requires min <= max"};
      });
    }

    [[nodiscard]] T a() const noexcept { return low_; }
    [[nodiscard]] T b() const noexcept { return high_; }

    bool operator==(const param_type&) const = default;

    template <class Char, class Traits>
    friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out,
                                                        const param_type& source) {
      source.write(out);
      return out;
    }

    // Text that is not an interval of T sets failbit and changes nothing.
    template <class Char, class Traits>
    friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in,
                                                        param_type& target) {
      target.read(in);
      return in;
    }

   private:
    // The plus signs have 8-bit ends written as numbers, and not as characters.
    void write(auto& out) const {
      const detail::plain_decimal format{out};
      out << +to_raw(low_) << out.widen(' ') << +to_raw(high_);
    }

    void read(auto& in) {
      const detail::plain_decimal format{in};
      raw low{};
      raw high{};
      if (!detail::extract_integer(in, low) || !detail::extract_integer(in, high)) return;
      if (detail::raw_of(limits::min()) <= low && low <= high &&
          high <= detail::raw_of(limits::max())) {
        *this = param_type{from_raw(low), from_raw(high)};
      } else {
        in.setstate(std::ios_base::failbit);
      }
    }

    T low_;
    T high_;
  };

  uniform_int_distribution() = default;
  explicit uniform_int_distribution(T low, T high = static_cast<T>(limits::max()),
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
    const raw low = to_raw(ends.a());
    const raw distance = rules::abs_diff::apply(low, to_raw(ends.b())).value;
    const auto offset = detail::draw_up_to(static_cast<detail::unsigned_t<raw>>(distance), engine);
    return from_raw(rules::add::apply(low, static_cast<raw>(offset)).value);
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
    return out << source.ends_;
  }

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in,
                                                      uniform_int_distribution& target) {
    return in >> target.ends_;
  }

 private:
  param_type ends_;
};

}  // namespace safe_numbers
