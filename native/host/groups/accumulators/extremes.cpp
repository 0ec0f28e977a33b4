// The least or the greatest of all the rows, found by a vector loop.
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

}  // namespace

std::unique_ptr<Accumulator> make_extreme(Type type, bool greatest) {
  return with_type(type, [&]<class T>(T /*type*/) -> std::unique_ptr<Accumulator> {
    if (greatest) return std::make_unique<UngroupedExtreme<T, Greatest<T>>>();
    return std::make_unique<UngroupedExtreme<T, Least<T>>>();
  });
}

}  // namespace safe_sycl::host
