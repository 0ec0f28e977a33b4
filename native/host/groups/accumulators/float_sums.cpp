// Exact sums of floats, and of their products, over all the rows.
#include <cmath>

#include "../../../engine/totals/dot.hpp"
#include "float_adder.hpp"
#include "state_list.hpp"
#include "tuned.hpp"

namespace safe_sycl::host {
namespace {

// Writes each product exactly. A product of f32 values fits `high`, and one of f64 values is `high`
// plus `low`. False if a product is not finite as a T, or is so small that `low` may be inexact.
template <class T>
bool split_products(const T* a, const T* b, std::size_t rows, double* __restrict high,
                    double* __restrict low) {
  unsigned_t<T> bad = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const double x = a[i];
    const double y = b[i];
    high[i] = x * y;
    bad |= is_finite(static_cast<T>(high[i])) ? 0U : 1U;
    if constexpr (std::is_same_v<T, double>) {
      low[i] = std::fma(x, y, -high[i]);
      bad |= both(std::fabs(high[i]) < 0x1p-960, both(x != 0, y != 0)) ? 1U : 0U;
    }
  }
  return bad == 0;
}

class FloatSums final : public StateList<FloatSum> {
 public:
  bool add(Node& sink, Tile& tile, Groups /*groups*/) override {
    return sink.a->type() == Type::f32 ? add_as<float>(sink, tile) : add_as<double>(sink, tile);
  }

  [[nodiscard]] bool notices_bad_floats() const override { return true; }

 private:
  template <class T>
  bool add_as(Node& sink, const Tile& tile) {
    const T* const values =
        or_neutral(tile.values<T>(*sink.a), tile.counted(sink.value.status), T{0}, tile);
    return adder_.add(values, tile.rows, states_[only_group].sum);
  }

  FloatAdder adder_;
};

class FloatDots final : public StateList<FloatDot> {
 public:
  bool add(Node& sink, Tile& tile, Groups /*groups*/) override {
    return sink.a->type() == Type::f32 ? add_as<float>(sink, tile) : add_as<double>(sink, tile);
  }

  [[nodiscard]] bool notices_bad_floats() const override { return true; }

 private:
  template <class T>
  bool add_as(Node& sink, const Tile& tile) {
    FloatDot& total = states_[only_group];
    const std::uint8_t* const counted = tile.counted(sink.value.status);
    const T* const a = or_neutral(tile.values<T>(*sink.a), counted, T{0}, tile);
    const T* const b = or_neutral(tile.values<T>(*sink.b), counted, T{0}, tile, 1);
    auto* const high = tile.spare<double>(2);
    double* const low = high + tile.capacity;
    if (vectorised<split_products<T>>(a, b, tile.rows, high, low)) {
      return high_.add(high, tile.rows, total.sum) &&
             (std::is_same_v<T, float> || low_.add(low, tile.rows, total.sum));
    }
    for (std::size_t i = 0; i < tile.rows; ++i) {
      const T x = a[i];
      const T y = b[i];
      if (rules::mul::apply(x, y).failed) return false;
      total.add(x, y);
    }
    return true;
  }

  FloatAdder high_;
  FloatAdder low_;
};

}  // namespace

std::unique_ptr<Accumulator> make_float_sum() { return std::make_unique<FloatSums>(); }
std::unique_ptr<Accumulator> make_float_dot() { return std::make_unique<FloatDots>(); }

}  // namespace safe_sycl::host
