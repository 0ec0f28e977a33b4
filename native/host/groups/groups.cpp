#include "groups.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <new>
#include <random>

namespace safe_sycl::host {
namespace {

void mix_into(const std::uint64_t* words, std::size_t rows, std::uint64_t* __restrict hashes) {
  for (std::size_t i = 0; i < rows; ++i) hashes[i] = mix(hashes[i], words[i]);
}

void find_places(const std::uint64_t* tags, std::uint64_t start, int shift, std::size_t rows,
                 std::uint64_t* __restrict places) {
  for (std::size_t i = 0; i < rows; ++i) places[i] = mix(start, tags[i]) >> shift;
}

void replace_dropped(const std::uint8_t* __restrict kept, std::uint64_t stand_in, std::size_t rows,
                     std::uint64_t* __restrict words) {
  for (std::size_t i = 0; i < rows; ++i) {
    const std::uint64_t word = words[i];
    words[i] = kept[i] != 0 ? word : stand_in;
  }
}

void clear_dropped(const std::uint8_t* __restrict kept, std::size_t rows, GroupId* __restrict ids) {
  for (std::size_t i = 0; i < rows; ++i) ids[i] &= 0U - kept[i];
}

std::uint64_t any_distance(const std::uint64_t* words, std::uint64_t start, std::size_t rows) {
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < rows; ++i) bits |= words[i] - start;
  return bits;
}

using FewKeys = std::array<std::uint64_t, few_groups>;

// False if a kept row has none of the keys. Of equal keys, the first counts.
template <bool Filtered>
bool match_few(const std::uint64_t* words, const std::uint8_t* kept, FewKeys known,
               std::size_t rows, GroupId* __restrict ids) {
  GroupId missed = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    GroupId id = 0;
#pragma GCC unroll 4
    for (GroupId group = few_groups; group != 0; --group)
      id = words[i] == known[group - 1] ? group : id;
    const GroupId counts = Filtered ? 0U - kept[i] : ~0U;
    missed |= (id - 1) & counts;
    ids[i] = id & counts;
  }
  return missed < few_groups;
}

}  // namespace

std::uint64_t hash_seed() {
  static const std::uint64_t drawn = mix(std::random_device{}(), 1);
  return drawn;
}

void drop_rows(const Tile& tile, GroupId* ids) {
  if (tile.kept != nullptr) vectorised<clear_dropped>(tile.kept, tile.rows, ids);
}

GroupTable::GroupTable(KeyLayout layout, std::uint64_t rows)
    : layout_(std::move(layout)),
      keys_(layout_.words()),
      widest_window_(8 * std::min<std::uint64_t>(rows, std::uint64_t{1} << 19)),
      hashed_(layout_.words() > 1) {}

std::uint64_t* GroupTable::room_for(const Tile& tile) {
  packed_.resize(layout_.words() * tile.capacity);
  ids_.resize(tile.capacity);
  return packed_.data();
}

const GroupId* GroupTable::pack(Tile& tile) {
  const std::size_t rows = tile.rows;
  layout_.pack(tile, room_for(tile));
  if (layout_.words() == 1 && size_ > 1 && size_ <= few_groups + 1) {
    FewKeys known{};
    for (std::size_t i = 0; i < few_groups; ++i) known.at(i) = keys_[std::min(i + 1, size_ - 1)];
    const auto match =
        tile.kept != nullptr ? vectorised<match_few<true>> : vectorised<match_few<false>>;
    if (match(packed_.data(), tile.kept, known, rows, ids_.data())) return ids_.data();
  }
  if (tile.kept != nullptr) {
    // A dropped row takes a kept row's keys for now, so that it makes no group of its own.
    const auto model =
        static_cast<std::size_t>(std::find(tile.kept, tile.kept + rows, 1) - tile.kept);
    for (std::size_t word = 0; word < layout_.words(); ++word) {
      std::uint64_t* const words = &packed_[word * tile.capacity];
      vectorised<replace_dropped>(tile.kept, words[model], rows, words);
    }
  }
  return nullptr;
}

const GroupId* GroupTable::find_packed(const Tile& tile) {
  const std::size_t rows = tile.rows;
  if (size_ + rows > std::numeric_limits<GroupId>::max()) throw std::bad_alloc();
  hashed_ = hashed_ || !fits_window(rows);
  if (hashed_) {
    find_by_hash(tile);
  } else {
    find_in_window(rows);
  }
  drop_rows(tile, ids_.data());
  return ids_.data();
}

void GroupTable::rank_key(std::size_t key, const Column& ranks) {
  const KeyLayout::Key& place = layout_.keys()[key];
  for (GroupId group = 1; group < size_; ++group) {
    std::uint32_t value = 0;
    if (!KeyLayout::unpack(place, words_of(group), value)) continue;
    if (value >= ranks.length) throw BadProgram("a program needs a rank for every key");
    std::uint32_t rank = 0;
    std::memcpy(&rank, ranks.data + (ranks.start + value) * sizeof rank, sizeof rank);
    keys_[group * layout_.words() + place.word] ^= std::uint64_t{value ^ rank} << place.shift;
  }
}

GroupId GroupTable::add_group(std::size_t row, std::size_t stride) {
  for (std::size_t word = 0; word < layout_.words(); ++word) {
    keys_.push_back(packed_[word * stride + row]);
  }
  return static_cast<GroupId>(size_++);
}

// Widens the window if it must and may.
bool GroupTable::fits_window(std::size_t rows) {
  if (vectorised<any_distance>(packed_.data(), window_start_, rows) < window_.size()) return true;
  auto [least, greatest] = std::ranges::minmax(std::span(packed_).first(rows));
  for (std::size_t group = 1; group < size_; ++group) {
    least = std::min(least, keys_[group]);
    greatest = std::max(greatest, keys_[group]);
  }
  const std::size_t before = window_.size();
  window_ = List<GroupId>();
  const std::uint64_t span = greatest - least;
  if (span >= widest_window_ || before > widest_window_) return false;
  // It at least doubles, with room on both sides, so keys that creep outward cost few rebuilds.
  window_.resize(std::max(std::bit_ceil(span + span / 4 + 1), std::uint64_t{2} * before));
  window_start_ = least - (window_.size() - span - 1) / 2;
  for (std::size_t group = 1; group < size_; ++group) {
    window_[keys_[group] - window_start_] = static_cast<GroupId>(group);
  }
  return true;
}

void GroupTable::find_in_window(std::size_t rows) {
  const std::uint64_t* const words = packed_.data();
  const std::uint64_t start = window_start_;
  GroupId* const window = window_.data();
  GroupId* const ids = ids_.data();
#pragma GCC unroll 4
  for (std::size_t i = 0; i < rows; ++i) {
    GroupId& group = window[words[i] - start];
    if (group == 0) [[unlikely]]
      group = add_group(i, 0);
    ids[i] = group;
  }
}

void GroupTable::make_room(std::size_t groups) {
  // A collision costs a mispredicted branch, so a table that stays in the cache is kept emptier.
  const std::size_t wanted = groups * (groups < 8192 ? 8 : 2);
  if (wanted <= slots_.size()) return;
  slots_ = List<Slot>();
  slots_.resize(std::bit_ceil(wanted));
  const int shift = std::countl_zero(slots_.size() - 1);
  const std::uint64_t start = hash_seed();
  for (std::size_t group = 1; group < size_; ++group) {
    const std::span<const std::uint64_t> words(words_of(group), layout_.words());
    std::uint64_t tag = words.size() == 1 ? words[0] : start;
    for (std::size_t i = 0; words.size() > 1 && i < words.size(); ++i) tag = mix(tag, words[i]);
    std::size_t at = mix(start, tag) >> shift;
    while (slots_[at].group != 0) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = {tag, static_cast<GroupId>(group)};
  }
}

void GroupTable::find_by_hash(const Tile& tile) {
  const std::size_t rows = tile.rows;
  const std::size_t words = layout_.words();
  make_room(size_ + rows / 2);
  const std::uint64_t* tags = packed_.data();
  if (words > 1) {
    tags_.assign(rows, hash_seed());
    for (std::size_t word = 0; word < words; ++word) {
      vectorised<mix_into>(&packed_[word * tile.capacity], rows, tags_.data());
    }
    tags = tags_.data();
  }
  places_.resize(tile.capacity);
  const std::uint64_t* const places = places_.data();
  const std::size_t last = slots_.size() - 1;
  vectorised<find_places>(tags, hash_seed(), std::countl_zero(last), rows, places_.data());

  const auto has_keys_of = [&](GroupId group, std::size_t row) {
    for (std::size_t word = 0; word < words; ++word) {
      if (words_of(group)[word] != packed_[word * tile.capacity + row]) return false;
    }
    return true;
  };
  Slot* const slots = slots_.data();
  GroupId* const ids = ids_.data();
  // A large table is far from the cache, so its slots are asked for some rows ahead.
  constexpr std::size_t ahead = 32;
  for (std::size_t i = 0; i < std::min(ahead, rows); ++i) __builtin_prefetch(slots + places[i]);
  for (std::size_t i = 0; i < rows; ++i) {
    if (i + ahead < rows) __builtin_prefetch(slots + places[i + ahead]);
    for (std::size_t at = places[i];; at = (at + 1) & last) {
      Slot& slot = slots[at];
      if (slot.group == 0) {
        slot = {tags[i], add_group(i, tile.capacity)};
      } else if (slot.tag != tags[i] || (words > 1 && !has_keys_of(slot.group, i))) {
        continue;
      }
      ids[i] = slot.group;
      break;
    }
  }
}

}  // namespace safe_sycl::host
