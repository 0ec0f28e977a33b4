#include "sorter.hpp"

#include <mutex>
#include <utility>

#include "../system/vectors.hpp"
#include "neighbours.hpp"

namespace safe_sycl::host::sorting {
namespace {

// A stretch, and its items once it has been packed. Its depth is then that of the items that tie.
struct Part {
  Stretch stretch;
  Item* items = nullptr;
  Item* spare = nullptr;  // room for as many
};

// What one thread works in.
struct Scratch {
  Pages memory;
  List<Stretch> tied;

  Item* room_for(std::size_t items) {
    if (memory.size() < items * sizeof(Item)) memory = Pages(std::bit_ceil(items) * sizeof(Item));
    return memory.as<Item>();
  }
};

// Writes each item's row, and tells whether any two neighbours tie.
bool unpack(const Item* items, std::size_t count, int row_bits, std::uint32_t* __restrict rows) {
  const Item mask = (Item{1} << row_bits) - 1;
  for (std::size_t i = 0; i < count; ++i) rows[i] = static_cast<std::uint32_t>(items[i] & mask);
  Item ties = 0;
  for (std::size_t i = 1; i < count; ++i) ties |= ((items[i] ^ items[i - 1]) >> row_bits) - 1;
  return ties >> bits_in_item != 0;
}

// Collects short runs of the order that tie, and sorts many at a time. Their keys lie far apart in
// memory, so taking one run at a time would wait for each in turn.
class Ties {
 public:
  Ties(Keys keys, std::span<std::uint32_t> order) : keys_(keys), order_(order) {}

  void add(std::size_t begin, std::size_t end) {
    if (count_ + end - begin > rows_in_load) sort();
    runs_.reach = std::max(runs_.reach, end - begin - 1);
    for (const std::size_t start = count_; begin < end; ++begin, ++count_) {
      runs_.starts[count_] = start;
      positions_[count_] = begin;
      rows_[count_] = order_[begin];
    }
  }

  void sort() {
    if (count_ == 0) return;
    const auto places = runs_.places_by(keys_, {count_, 0, rows_.data()});
    for (std::size_t i = 0; i < count_; ++i) order_[positions_[places[i]]] = rows_[i];
    count_ = runs_.reach = 0;
  }

 private:
  Keys keys_;
  std::span<std::uint32_t> order_;
  std::size_t count_ = 0;
  ShortRuns runs_;
  std::array<std::size_t, rows_in_load> positions_;
  std::array<std::uint32_t, rows_in_load> rows_;
};

class Sorter {
 public:
  Sorter(Keys keys, std::size_t rows, std::span<std::uint32_t> order, const Team& team)
      : keys_(keys),
        row_bits_(static_cast<int>(std::bit_width(rows - 1))),
        order_(order),
        team_(team),
        longest_short_(std::clamp<std::size_t>(order.size() / (8 * team.threads),
                                               Team::rows_in_piece, std::size_t{1} << 18)) {}

  void sort(const List<Stretch>& stretches) {
    for (const Stretch& stretch : stretches) add({stretch});
    while (!long_.empty()) {
      const Part part = long_.back();
      long_.pop_back();
      divide(part.items != nullptr ? part : packed(part.stretch));
    }
    std::atomic<std::size_t> next{0};
    share_work(std::min(team_.threads, short_.size()), [&](std::size_t /*thread*/) {
      Scratch scratch;
      for (std::size_t i = next++; i < short_.size(); i = next++) finish(short_[i], scratch);
    });
  }

 private:
  void add(const Part& part) {
    if (part.stretch.size() != 0)
      (part.stretch.size() > longest_short_ ? long_ : short_).push_back(part);
  }

  Depth pack_into(Item* items, const Stretch& stretch, const Team& team) const {
    const Rows rows{stretch.size(), stretch.begin,
                    stretch.is_listed ? &order_[stretch.begin] : nullptr};
    return pack(keys_, stretch.depth, rows, row_bits_, items, team);
  }

  Part packed(Stretch stretch) {
    if (items_.size() == 0) items_ = Pages(2 * order_.size() * sizeof(Item));
    Item* const items = items_.as<Item>() + stretch.begin;
    stretch.depth = pack_into(items, stretch, team_);
    return {stretch, items, items + order_.size()};
  }

  // The extent of the bits that come from the keys.
  [[nodiscard]] Extent extent_of(Items items) const {
    Extent all;
    std::mutex mutex;
    team_.for_each_piece(items.size(), [&](std::size_t begin, std::size_t end) {
      const Extent own = Extent::of(items.subspan(begin, end - begin));
      const std::lock_guard lock(mutex);
      all.include({own.least >> row_bits_, own.greatest >> row_bits_});
    });
    return all;
  }

  void divide(const Part& part) {
    const Stretch& whole = part.stretch;
    const Extent extent = extent_of({part.items, whole.size()});
    if (extent.bits() != 0) {
      // The aim is buckets of a few thousand items, but no more buckets than the cache has lines.
      const int bits = std::clamp(static_cast<int>(std::bit_width(whole.size())) - 12, 6, 11);
      return distribute(part, Digits(extent, bits));
    }
    team_.for_each_piece(whole.size(), [&](std::size_t begin, std::size_t end) {
      vectorised<unpack>(part.items + begin, end - begin, row_bits_, &order_[whole.begin + begin]);
    });
    if (whole.depth.key < keys_.size()) add({{whole.begin, whole.end, true, whole.depth}});
  }

  // Moves the items to their spare room, with a bucket for each digit. It keeps their order within
  // a bucket, so rows that tie stay ascending.
  void distribute(const Part& part, const Digits digits) {
    const Stretch& whole = part.stretch;
    const std::size_t share = std::clamp<std::size_t>(divide_up(whole.size(), 4 * team_.threads),
                                                      Team::rows_in_piece / 4, 1 << 20);
    const std::size_t shares = divide_up(whole.size(), share);
    // For each share of the items, where its next one of each digit goes.
    List<std::uint32_t> places(shares * digits.count());
    const auto for_each_item = [&](auto visit) {
      team_.for_each(shares, [&](std::size_t i) {
        std::uint32_t* const own = &places[i * digits.count()];
        const Digits copy = digits;
        const int row_bits = row_bits_;
        const Items items(part.items + i * share, std::min(share, whole.size() - i * share));
        for (const auto own_visit = visit; const Item item : items)
          own_visit(own[copy.of(item >> row_bits)], item);
      });
    };
    for_each_item([](std::uint32_t& place, Item /*item*/) { ++place; });
    std::uint32_t next = 0;
    for (std::size_t digit = 0; digit < digits.count(); ++digit) {
      const std::uint32_t begin = next;
      for (std::size_t i = digit; i < places.size(); i += digits.count())
        next += std::exchange(places[i], next);
      add({{whole.begin + begin, whole.begin + next, true, whole.depth},
           part.spare + begin,
           part.items + begin});
    }
    for_each_item([to = part.spare](std::uint32_t& place, Item item) { to[place++] = item; });
  }

  void finish(const Part& part, Scratch& scratch) const {
    sort_round(part, scratch);
    while (!scratch.tied.empty()) {
      const Stretch tied = scratch.tied.back();
      scratch.tied.pop_back();
      sort_round({tied}, scratch);
    }
  }

  // Sorts by the bits that fit an item, and then the short runs that tie in those. It notes the
  // long ones.
  void sort_round(Part part, Scratch& scratch) const {
    team_.stop_if_cancelled();
    Stretch& stretch = part.stretch;
    const std::size_t count = stretch.size();
    Item* const spare = scratch.room_for(2 * count);
    if (part.items == nullptr) {
      part.items = spare + count;
      stretch.depth = pack_into(part.items, stretch, team_.alone());
    }
    const Items items(part.items, count);
    sort_items(items, spare);
    const bool has_ties = vectorised<unpack>(part.items, count, row_bits_, &order_[stretch.begin]);
    if (!has_ties || stretch.depth.key == keys_.size()) return;
    Ties short_runs(keys_.subspan(stretch.depth.key), order_);
    for (std::size_t begin = 0, end = 1; begin < count; begin = end++) {
      while (end < count && (items[end] ^ items[begin]) >> row_bits_ == 0) ++end;
      if (end - begin - 1 > longest_reach) {
        scratch.tied.push_back({stretch.begin + begin, stretch.begin + end, true, stretch.depth});
      } else if (end - begin > 1) {
        short_runs.add(stretch.begin + begin, stretch.begin + end);
      }
    }
    short_runs.sort();
  }

  Keys keys_;
  int row_bits_;
  std::span<std::uint32_t> order_;
  const Team& team_;
  std::size_t longest_short_;
  Pages items_;  // two for each position of the order, if any stretch is long
  List<Part> long_;
  List<Part> short_;
};

}  // namespace

void sort_stretches(Keys keys, std::size_t rows, const List<Stretch>& stretches,
                    std::span<std::uint32_t> order, const Team& team) {
  Sorter(keys, rows, order, team).sort(stretches);
}

}  // namespace safe_sycl::host::sorting
