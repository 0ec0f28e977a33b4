// The least or the greatest value: of all the rows by a vector loop, and of groups with few stores.
#include "../../../engine/totals/extremes.hpp"

#include "state_list.hpp"
#include "tuned.hpp"

namespace safe_sycl::host {
namespace {

template <class T, class State>
class UngroupedExtreme final : public StateList<State> {
 public:
  bool add(Node& sink, Tile& tile, Groups /*groups*/) override {
    const T* const values =
        or_neutral(tile.values<T>(*sink.a), tile.counted(sink.value.status), State::worst(), tile);
    const Found found = vectorised<find>(values, tile.rows);
    this->states_[only_group].merge(found.best);
    return !found.nan;
  }

  [[nodiscard]] bool notices_bad_floats() const override { return true; }

 private:
  struct Found {
    State best;
    bool nan;
  };

  static Found find(const T* values, std::size_t rows) {
    State best;
    [[maybe_unused]] ordered_t<T> nan = 0;
    for (std::size_t i = 0; i < rows; ++i) {
      if constexpr (is_wide<T>) prefetch_beyond(values + i);
      best.add(values[i]);
      if constexpr (raw_float<T>) nan |= is_nan(values[i]) ? -1 : 0;
    }
    return {best, nan != 0};
  }
};

template <class T, class State>
class GroupedExtreme final : public StateList<State> {
 public:
  bool add(Node& sink, Tile& tile, Groups groups) override {
    const Status* const status = sink.value.status;
    const T* const values =
        or_neutral(tile.values<T>(*sink.a), status != nullptr ? tile.counted(status) : nullptr,
                   State::worst(), tile);
    State* const states = this->states_.data();
    const std::size_t rows = tile.rows;
    // Once each group has had many rows, a new best is rare, and a branch is quicker than a store.
    const bool is_settled = (rows_ += rows) > 32 * groups.size;
    if (!is_settled) {
      for_each_row(states, groups, rows,
                   [&](std::size_t i) { states[groups.ids[i]].add(values[i]); });
      return true;
    }
    for_each_row(states, groups, rows, [&](std::size_t i) {
      State& state = states[groups.ids[i]];
      State offered;
      offered.add(values[i]);
      if (std::is_same_v<State, Greatest<T>> ? state.best < offered.best
                                             : offered.best < state.best) [[unlikely]]
        state = offered;
    });
    return true;
  }

 private:
  std::uint64_t rows_ = 0;
};

}  // namespace

std::unique_ptr<Accumulator> make_extreme(Type type, bool greatest, bool grouped) {
  return with_type(type, [&]<class T>(T /*type*/) -> std::unique_ptr<Accumulator> {
    if (grouped && greatest) return std::make_unique<GroupedExtreme<T, Greatest<T>>>();
    if (grouped) return std::make_unique<GroupedExtreme<T, Least<T>>>();
    if (greatest) return std::make_unique<UngroupedExtreme<T, Greatest<T>>>();
    return std::make_unique<UngroupedExtreme<T, Least<T>>>();
  });
}

}  // namespace safe_sycl::host
