// The least or the greatest value.
#include <bit>
#include <cstring>

#include "../../engine/folds.hpp"
#include "accumulator.hpp"

namespace safe_sycl::host {
namespace {

template <class T, bool Greatest>
class Extreme final : public Accumulator {
 public:
  void expect(std::size_t groups) override {
    if (groups > best_.size()) best_.resize(groups, worst());
  }

  bool add(Node& sink, Tile& tile, Groups groups) override {
    const T* const values = or_neutral(tile.values<T>(*sink.a), tile.counted(sink.value.status),
                                       value_of(worst()), tile);
    if (groups.ids == nullptr) {
      const Found found = vectorised<find>(values, tile.rows);
      best_[only_group] = better(best_[only_group], found.best);
      return !found.nan;
    }
    bool nan = false;
    Key* const best = best_.data();
    for (std::size_t i = 0, rows = tile.rows; i < rows; ++i) {
      best[groups.ids[i]] = better(best[groups.ids[i]], key_of(values[i]));
      nan |= is_nan(values[i]);
    }
    return !nan;
  }

  void absorb(GroupId group, const PartialTotals& partials, std::size_t entry) override {
    raw::u128 bits{partials.words > 1 ? partials.word(entry, 1) : 0, partials.word(entry, 0)};
    if (bits == 0) return;
    if (!Greatest) bits = ~bits;
    const auto key = partials.small
                         ? static_cast<Key>(static_cast<std::int64_t>(bits) ^ min_of<std::int64_t>)
                         : static_cast<Key>(static_cast<Key>(bits) ^ min_of<Key>);
    best_[group] = better(best_[group], key);
  }

  void finish(const Request& request) const override {
    finish_groups<Extreme>(
        request, worst(),
        [](Key& best, const Extreme& part, GroupId group) {
          best = better(best, part.best_[group]);
        },
        [](Key best, std::uint64_t count, std::byte* out) {
          const T value = count != 0 ? value_of(best) : T{0};
          std::memcpy(out, &value, sizeof value);
          return count != 0 ? TotalState::present : TotalState::null;
        });
  }

 private:
  using Key = typename extremes<T>::key;

  struct Found {
    Key best;
    bool nan;
  };

  SAFE_NUMBERS_INLINE static Key key_of(T x) { return extremes<T>::flip(std::bit_cast<Key>(x)); }
  static T value_of(Key key) { return std::bit_cast<T>(extremes<T>::flip(key)); }

  SAFE_NUMBERS_INLINE static Key better(Key a, Key b) {
    if constexpr (is_wide<Key>) {
      // A new best is rare, so a test of the upper limb alone is nearly always enough.
      using Upper = integer_t<64, is_signed<Key>>;
      const auto x = static_cast<Upper>(a.upper());
      const auto y = static_cast<Upper>(b.upper());
      if (Greatest ? y < x : x < y) [[likely]]
        return a;
    }
    return (Greatest ? a < b : b < a) ? b : a;
  }

  static Key worst() {
    if constexpr (raw_float<T>) {
      return key_of(with_sign<T>(infinity_bits<T>, Greatest));
    } else {
      return Greatest ? min_of<T> : max_of<T>;
    }
  }

  static Found find(const T* values, std::size_t rows) {
    Key best = worst();
    [[maybe_unused]] Key nan = 0;
    for (std::size_t i = 0; i < rows; ++i) {
      if constexpr (is_wide<T>) prefetch_beyond(values + i);
      best = better(best, key_of(values[i]));
      if constexpr (raw_float<T>) nan |= is_nan(values[i]) ? -1 : 0;
    }
    return {best, nan != 0};
  }

  List<Key> best_ = List<Key>(only_group + 1, worst());
};

}  // namespace

std::unique_ptr<Accumulator> make_extreme(Type type, bool greatest) {
  return with_type(type, [&]<class T>(T /*type*/) -> std::unique_ptr<Accumulator> {
    if (greatest) return std::make_unique<Extreme<T, true>>();
    return std::make_unique<Extreme<T, false>>();
  });
}

}  // namespace safe_sycl::host
