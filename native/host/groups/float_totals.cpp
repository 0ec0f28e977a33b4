// Sums of floats: exact over a whole table, and compensated within groups.
#include <cmath>

#include "../../engine/folds.hpp"
#include "accumulator.hpp"
#include "float_sums.hpp"

namespace safe_sycl::host {
namespace {

// Writes each product exactly: one of two floats is a double, and one of two doubles is the sum of
// `high` and `low`. False if a product is not finite as a T, or is so small that `low` may be lost.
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

class WholeTotal final : public Accumulator {
 public:
  bool add(Node& sink, Tile& tile, Groups /*groups*/) override {
    return sink.a->type() == Type::f32 ? add_as<float>(sink, tile) : add_as<double>(sink, tile);
  }

  void absorb(GroupId /*group*/, const PartialTotals& partials, std::size_t entry) override {
    for (std::size_t k = 0; k < partials.words; ++k) {
      const std::int64_t digit = partials.digit(entry, k);
      if (digit != 0) total_.add(digit, lowest_float_digit + 32 * static_cast<int>(k));
    }
  }

  void finish(const Request& request) const override {
    finish_groups<WholeTotal>(
        request, ExactFloat{},
        [](ExactFloat& total, const WholeTotal& part, GroupId /*group*/) {
          total.merge(part.total_);
        },
        [&](const ExactFloat& total, std::uint64_t count, std::byte* out) {
          return finish_total(request.instruction, total, count, out);
        });
  }

 private:
  template <class T>
  bool add_as(Node& sink, const Tile& tile) {
    const std::uint8_t* const counted = tile.counted(sink.value.status);
    const T* const a = or_neutral(tile.values<T>(*sink.a), counted, T{0}, tile);
    if (sink.b == nullptr) return high_.add(a, tile.rows, total_);

    const T* const b = or_neutral(tile.values<T>(*sink.b), counted, T{0}, tile, 1);
    auto* const high = tile.spare<double>(2);
    double* const low = high + tile.capacity;
    if (vectorised<split_products<T>>(a, b, tile.rows, high, low)) {
      return high_.add(high, tile.rows, total_) &&
             (std::is_same_v<T, float> || low_.add(low, tile.rows, total_));
    }
    for (std::size_t i = 0; i < tile.rows; ++i) {
      const T x = a[i];
      const T y = b[i];
      if (rules::mul::apply(x, y).failed) return false;
      total_.add_product(x, y);
    }
    return true;
  }

  ExactFloat total_;
  FloatAdder high_;
  FloatAdder low_;
};

class GroupedTotal final : public Accumulator {
 public:
  void expect(std::size_t groups) override {
    if (groups > totals_.size()) totals_.resize(groups);
  }

  bool add(Node& sink, Tile& tile, Groups groups) override {
    return sink.a->type() == Type::f32 ? add_as<float>(sink, tile, groups.ids)
                                       : add_as<double>(sink, tile, groups.ids);
  }

  void absorb(GroupId group, const PartialTotals& partials, std::size_t entry) override {
    const auto part = [&](std::size_t k) { return std::bit_cast<double>(partials.word(entry, k)); };
    totals_[group].merge({{part(0), part(1)}, {part(2), part(3)}});
  }

  void finish(const Request& request) const override {
    finish_groups<GroupedTotal>(
        request, Sum{},
        [](Sum& total, const GroupedTotal& part, GroupId group) {
          total.merge(part.totals_[group]);
        },
        [&](const Sum& total, std::uint64_t count, std::byte* out) {
          return finish_total(
              request.instruction,
              request.instruction.op == Op::mean ? mean_of(total, count) : total.value(), count,
              out);
        });
  }

 private:
  using Sum = float_sum<double>;

  static double mean_of(const Sum& total, std::uint64_t count) {
    const auto divisor = static_cast<double>(count);
    if (is_finite(total.value())) return total.value() / divisor;
    return (total.scaled.sum + total.small.sum / Sum::scale) / divisor * Sum::scale;
  }

  template <class T>
  bool add_as(Node& sink, const Tile& tile, const GroupId* ids) {
    const T* const values =
        or_neutral(tile.values<T>(*sink.a), tile.counted(sink.value.status), T{0}, tile);
    for (std::size_t i = 0; i < tile.rows; ++i) {
      const double value = values[i];
      Sum& total = totals_[ids[i]];
      if (std::fabs(value) < Sum::large) [[likely]] {
        total.small.add(value, 0);
        total.small.carry();
      } else if (is_finite(value)) {
        total.add(value);
        total.carry();
      } else {
        return false;
      }
    }
    return true;
  }

  List<Sum> totals_;
};

}  // namespace

std::unique_ptr<Accumulator> make_float_total(bool grouped) {
  if (grouped) return std::make_unique<GroupedTotal>();
  return std::make_unique<WholeTotal>();
}

}  // namespace safe_sycl::host
