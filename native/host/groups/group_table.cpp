#include "group_table.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace safe_sycl::host {
namespace {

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

using FewKeys = std::array<std::uint64_t, few_groups>;

// Gives each row the group of the first known key that it has. False if a kept row has none.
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

// Gives each row its key's place in the range, counted from 1. False if a key is outside it.
bool number_keys(const std::uint64_t* words, KeyRange range, std::size_t rows,
                 GroupId* __restrict ids) {
  std::uint64_t outside = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const std::uint64_t distance = words[i] - range.least;
    outside |= distance | (range.span() - distance);
    ids[i] = static_cast<GroupId>(distance + 1);
  }
  return outside >> 63 == 0;
}

// Every place in a dense range has all the totals, whether or not its key is met. So the range may
// be only so much wider than the number of groups.
std::uint64_t widest_dense_span(std::uint64_t groups, std::uint64_t rows) {
  return std::min(32 * groups, 4 * std::min<std::uint64_t>(rows, 1 << 28));
}

// A place in an index takes only four bytes, and an index at most 16 MiB.
std::uint64_t widest_indexed_span(std::uint64_t rows) {
  return 8 * std::min<std::uint64_t>(rows, 1 << 19);
}

}  // namespace

GroupTable::GroupTable(KeyLayout layout, std::uint64_t rows, OnRenumbering follow)
    : layout_(std::move(layout)), rows_(rows), follow_(std::move(follow)), hash_(layout_.words()) {}

const GroupId* GroupTable::find(Tile& tile) {
  packed_.resize(layout_.words() * tile.capacity);
  ids_.resize(tile.capacity);
  layout_.pack(tile, packed_.data());
  const bool found = find_among_few(tile);
  tile.ahead.advance();
  if (found) return ids_.data();
  if (tile.kept != nullptr) {
    // A dropped row borrows the keys of a kept one, so that it makes no group of its own.
    const auto kept =
        static_cast<std::size_t>(std::find(tile.kept, tile.kept + tile.rows, 1) - tile.kept);
    for (std::size_t word = 0; word < layout_.words(); ++word) {
      std::uint64_t* const words = &packed_[word * tile.capacity];
      vectorised<replace_dropped>(tile.kept, words[kept], tile.rows, words);
    }
  }
  const std::size_t rows = tile.rows;
  const bool has_grown = !is_dense() && layout_.words() == 1 && size() > next_look_;
  if (has_grown || !find_in_range(rows)) {
    if (has_grown || has_range()) choose_numbering(rows);
    if (!find_in_range(rows)) hash_.find(packed_.data(), tile.capacity, rows, ids_.data());
  }
  if (tile.kept != nullptr) vectorised<clear_dropped>(tile.kept, rows, ids_.data());
  return ids_.data();
}

// False unless the table has only a few groups, and every kept row is in one of them.
bool GroupTable::find_among_few(const Tile& tile) {
  const std::size_t groups = size() - 1;
  if (is_dense() || layout_.words() != 1 || groups == 0 || groups > few_groups) return false;
  FewKeys known{};
  for (std::size_t i = 0; i < few_groups; ++i) known.at(i) = *words_of(std::min(i + 1, groups));
  const auto match =
      tile.kept != nullptr ? vectorised<match_few<true>> : vectorised<match_few<false>>;
  return match(packed_.data(), tile.kept, known, tile.rows, ids_.data());
}

// False if there is no range, or a key lies outside it.
bool GroupTable::find_in_range(std::size_t rows) {
  GroupId* const ids = ids_.data();
  if (!has_range() || !vectorised<number_keys>(packed_.data(), range_, rows, ids)) return false;
  if (is_dense()) {
    std::uint8_t* const met = met_.data();
#pragma GCC unroll 4
    for (std::size_t i = 0; i < rows; ++i) met[ids[i]] = 1;
    return true;
  }
  GroupId* const index = index_.data();
#pragma GCC unroll 4
  for (std::size_t i = 0; i < rows; ++i) {
    GroupId& group = index[ids[i]];
    if (group == 0) [[unlikely]]
      group = hash_.add(&packed_[i], 0);
    ids[i] = group;
  }
  return true;
}

template <class Visit>
void GroupTable::for_each_key(Visit visit) const {
  for (std::size_t group = 1; group < size(); ++group) {
    if (!is_dense()) {
      visit(group, *words_of(group));
    } else if (met_[group] != 0) {
      visit(group, range_.least + group - 1);
    }
  }
}

KeyRange GroupTable::extent() const {
  KeyRange keys;
  for_each_key([&](std::size_t /*group*/, std::uint64_t key) { keys.include({key, key}); });
  return keys;
}

// Chooses a range for the table's keys and those of the tile, if they lie close enough for one.
// Between calls either the groups or the range must double, so all the calls take linear time.
void GroupTable::choose_numbering(std::size_t rows) {
  const std::size_t groups =
      is_dense() ? static_cast<std::size_t>(std::ranges::count(met_, 1)) : size() - 1;
  next_look_ = 2 * groups;
  const auto [least, greatest] = std::ranges::minmax(std::span(packed_).first(rows));
  KeyRange wanted = extent();
  wanted.include({least, greatest});
  const std::uint64_t widest_dense = widest_dense_span(groups, rows_);
  const std::uint64_t widest = std::max(widest_dense, widest_indexed_span(rows_));
  if (wanted.span() > widest) return make_listed();

  // Keys that are still to come may lie a little further out. Keys that have outgrown one range
  // are probably sorted, so the next range has much more room on that side.
  const bool falls = has_range() && least < range_.least;
  const bool climbs = has_range() && greatest > range_.greatest;
  const std::uint64_t little = wanted.span() / 128 + 16;
  const std::uint64_t much = wanted.span() + little;
  wanted.least -= std::min(falls ? much : little, wanted.least);
  wanted.greatest += std::min(climbs ? much : little, UINT64_MAX - wanted.greatest);
  if (falls || climbs) wanted.include(range_);

  if (wanted.span() <= widest_dense) return make_dense(wanted);
  if (has_range() && !falls && !climbs) return;
  make_listed();
  if (wanted.span() <= widest_indexed_span(rows_)) make_index(wanted);
}

void GroupTable::make_index(KeyRange range) {
  hash_.forget_slots();
  range_ = range;
  index_.resize(range.span() + 2);
  for_each_key([&](std::size_t group, std::uint64_t key) {
    index_[place_of(key)] = static_cast<GroupId>(group);
  });
}

void GroupTable::make_dense(KeyRange range) {
  Renumbering renumbering{List<GroupId>(size()), range.span() + 2};
  List<std::uint8_t> met(renumbering.size);
  for_each_key([&](std::size_t group, std::uint64_t key) {
    renumbering.to[group] = static_cast<GroupId>(key - range.least + 1);
    met[renumbering.to[group]] = 1;
  });
  hash_ = KeyHash(1);
  index_ = List<GroupId>();
  range_ = range;
  met_ = std::move(met);
  follow_(renumbering);
}

void GroupTable::make_listed() {
  if (is_dense()) {
    List<GroupId> to(size());
    for_each_key([&](std::size_t group, std::uint64_t key) { to[group] = hash_.add(&key, 0); });
    met_ = List<std::uint8_t>();
    follow_({std::move(to), size()});
  }
  index_ = List<GroupId>();
  range_ = {};
}

void GroupTable::rank_key(std::size_t key, const Column& ranks) {
  make_listed();
  const KeyLayout::Key& place = layout_.keys()[key];
  for (GroupId group = 1; group < size(); ++group) {
    std::uint32_t value = 0;
    if (!KeyLayout::unpack(place, words_of(group), value)) continue;
    if (value >= ranks.length) throw BadProgram("a program needs a rank for every key");
    std::uint32_t rank = 0;
    std::memcpy(&rank, ranks.data + (ranks.start + value) * sizeof rank, sizeof rank);
    hash_.words_of(group)[place.word] ^= std::uint64_t{value ^ rank} << place.shift;
  }
}

}  // namespace safe_sycl::host
