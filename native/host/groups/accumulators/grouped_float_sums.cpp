// Exact sums of floats within groups. A FloatSum takes some 850 bytes, which is too many for each
// of a million groups. So a group has a FloatPair, which is enough for most data, and only the bits
// that do not fit the pair take more memory.
#include <cmath>
#include <cstdlib>
#include <limits>
#include <new>
#include <optional>

#include "../../../engine/totals/sum.hpp"
#include "float_cutter.hpp"
#include "float_pair.hpp"
#include "state_list.hpp"
#include "tuned.hpp"

namespace safe_sycl::host {
namespace {

// What the pairs of all the groups could not hold. A group has a linked list of bins, one for each
// run of 64 exponents that its terms have reached, so it never has more than 34.
class Spill {
 public:
  void renumber(const Renumbering& renumbering) { renumbering.apply(first_bins_); }

  // Adds whole * 2^exponent.
  void add(GroupId group, std::int64_t whole, int exponent) {
    const int shift = exponent & 63;
    raw::i128& sum = bin_of(group, exponent - shift).sum;
    sum = sum + (raw::i128{whole} << shift);
    // A term is below 2^126, so carrying whenever the sum reaches that keeps it from overflowing.
    const auto upper = static_cast<std::int64_t>(sum.upper());
    if (upper >> 62 == upper >> 63) return;
    sum = raw::i128{sum.low};
    add(group, upper, exponent - shift + 64);
  }

  [[nodiscard]] bool has(GroupId group) const {
    return group < first_bins_.size() && first_bins_[group] != end_of_list;
  }

  // Only for a group that it has().
  void add_to(ExactFloat& total, GroupId group) const {
    for (std::uint32_t at = first_bins_[group]; at != end_of_list; at = bins_[at].next) {
      total.add(bins_[at].sum, bins_[at].exponent);
    }
  }

 private:
  static constexpr std::uint32_t end_of_list = 0;

  struct Bin {
    raw::i128 sum;
    int exponent;
    std::uint32_t next;
  };

  Bin& bin_of(GroupId group, int exponent) {
    if (group >= first_bins_.size()) first_bins_.resize(group + std::size_t{1});
    for (std::uint32_t at = first_bins_[group]; at != end_of_list; at = bins_[at].next) {
      if (bins_[at].exponent == exponent) return bins_[at];
    }
    if (bins_.size() > std::numeric_limits<std::uint32_t>::max()) throw std::bad_alloc();
    bins_.push_back({0, exponent, first_bins_[group]});
    first_bins_[group] = static_cast<std::uint32_t>(bins_.size() - 1);
    return bins_.back();
  }

  List<std::uint32_t> first_bins_;  // by group
  List<Bin> bins_ = List<Bin>(1);   // the first is unused, since 0 ends a list
};

class GroupedFloatSums final : public Accumulator {
 public:
  void expect(std::size_t groups) override {
    if (groups > pairs_.size()) pairs_.resize(groups);
  }

  void renumber(const Renumbering& renumbering) override {
    renumbering.apply(pairs_);
    spill_.renumber(renumbering);
  }

  bool add(Node& sink, Tile& tile, Groups groups) override {
    return sink.a->type() == Type::f32 ? add_as<float>(sink, tile, groups)
                                       : add_as<double>(sink, tile, groups);
  }

  [[nodiscard]] bool notices_bad_floats() const override { return true; }

  void take(GroupId group, std::int64_t sum, int exponent) override {
    // Each half of the sum is exact as a double.
    const std::int64_t low = sum & UINT32_MAX;
    for (const std::int64_t half : {sum - low, low}) {
      const double rest = pairs_[group].add(std::ldexp(static_cast<double>(half), exponent));
      if (rest != 0) spill(group, rest);
    }
  }

  void finish(const Request& request) const override {
    // What the group in hand has beyond its pair. Few groups have any, and it is costly to make.
    std::optional<FloatSum> rest;
    const auto wide = [&]() -> FloatSum& { return rest ? *rest : rest.emplace(); };
    finish_groups<GroupedFloatSums, FloatPair>(
        request,
        [&](FloatPair& total, const GroupedFloatSums& part, GroupId group) {
          for (const double term : {part.pairs_[group].high, part.pairs_[group].low}) {
            if (const double left = total.add(term); left != 0) wide().add(left);
          }
          if (part.spill_.has(group)) part.spill_.add_to(wide().sum, group);
        },
        [&](FloatPair& total, std::uint64_t count, std::byte* out) {
          if (!rest && total.normalise())
            return finish_total(Paired{total}, request.instruction, count, out);
          wide().add(total.high);
          wide().add(total.low);
          const TotalState state = finish_total(wide(), request.instruction, count, out);
          rest.reset();
          return state;
        });
  }

 private:
  // Finishes a pair as a FloatSum is finished.
  struct Paired {
    const FloatPair& pair;

    TotalState finish(const Instruction& instruction, std::uint64_t count, std::byte* out) const {
      return finish_floats(pair, instruction, count, out);
    }
  };

  template <class T>
  bool add_as(Node& sink, const Tile& tile, Groups groups) {
    const T* const values =
        or_neutral(tile.values<T>(*sink.a), tile.counted(sink.value.status), T{0}, tile);
    if (groups.ledger != nullptr && cutter_.enter(values, tile.rows, *groups.ledger, *this))
      return true;
    const GroupId* const ids = groups.ids;
    FloatPair* const pairs = pairs_.data();
    for (std::size_t i = 0, rows = tile.rows; i < rows; ++i) {
      const double rest = pairs[ids[i]].add(values[i]);
      if (rest == 0) [[likely]]
        continue;
      if (!is_finite(rest)) return false;
      spill(ids[i], rest);
    }
    return true;
  }

  [[gnu::noinline]] void spill(GroupId group, double term) {
    const FloatParts parts = parts_of(term);
    spill_.add(group, parts.whole, parts.exponent);
  }

  List<FloatPair> pairs_;
  Spill spill_;
  FloatCutter cutter_;
};

}  // namespace

std::unique_ptr<Accumulator> make_grouped_float_sum() {
  return std::make_unique<GroupedFloatSums>();
}

}  // namespace safe_sycl::host
