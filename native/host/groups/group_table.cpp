#include "group_table.hpp"

#include <algorithm>
#include <utility>

#include "id_loops.hpp"

namespace safe_sycl::host {
namespace {

// Every place in a dense range has all the totals, whether or not its key is met. So the range may
// be only so much wider than the number of groups.
std::uint64_t widest_dense_span(std::uint64_t groups, std::uint64_t rows) {
  return std::min(32 * groups + 64, 4 * std::min<std::uint64_t>(rows, 1 << 28));
}

// A place in an index takes only four bytes, and an index at most 16 MiB.
std::uint64_t widest_indexed_span(std::uint64_t rows) {
  return 8 * std::min<std::uint64_t>(rows, 1 << 19);
}

}  // namespace

GroupTable::GroupTable(KeyLayout layout, std::uint64_t rows, OnRenumbering follow)
    : GroupTable(std::make_shared<CommonLayout>(std::move(layout)), rows, std::move(follow)) {}

GroupTable::GroupTable(std::shared_ptr<CommonLayout> common, std::uint64_t rows,
                       OnRenumbering follow)
    : common_(std::move(common)),
      layout_(common_->layout),
      rows_(rows),
      follow_(std::move(follow)),
      hash_(layout_.words()) {}

const GroupId* GroupTable::find(Tile& tile) {
  ids_.resize(tile.capacity);
  if (changes_ != common_->changes.load(std::memory_order_relaxed)) take_up_layout();
  if (layout_.words() == 0) widen_layout(tile);
  if (layout_.is_short() && has_range() && may_stay()) {
    short_words_.resize(tile.capacity);
    const bool fits = layout_.pack(tile, short_words_.data(), packs_only_kept_);
    tile.ahead.advance();
    if (fits && find_in_range(short_words_.data(), tile)) return ids_.data();
  }
  const auto pack = [&] {
    packed_.resize(layout_.words() * tile.capacity);
    return layout_.pack(tile, packed_.data(), packs_only_kept_);
  };
  if (!pack()) {
    widen_layout(tile);
    // The windows now hold the keys of all the kept rows, though perhaps not those of the others.
    if (!pack()) {
      packs_only_kept_ = true;
      pack();
    }
  }
  tile.ahead.advance();
  if (!may_stay() || !find_in_range(packed_.data(), tile)) find_slowly(tile);
  return ids_.data();
}

// For packed keys that may need a new range, or have none.
void GroupTable::find_slowly(const Tile& tile) {
  const std::size_t rows = tile.rows;
  if (tile.kept != nullptr) {
    // A dropped row borrows the keys of a kept one, so that it makes no group of its own.
    const auto kept =
        static_cast<std::size_t>(std::find(tile.kept, tile.kept + rows, 1) - tile.kept);
    for (std::size_t word = 0; word < layout_.words(); ++word) {
      std::uint64_t* const words = &packed_[word * tile.capacity];
      vectorised<replace_dropped>(tile.kept, words[kept], rows, words);
    }
  }
  if (has_range() || (layout_.words() == 1 && size() > next_look_)) choose_numbering(rows);
  if (find_in_range(packed_.data(), tile)) return;
  hash_.find(packed_.data(), tile.capacity, rows, ids_.data());
  if (tile.kept != nullptr) vectorised<clear_dropped>(tile.kept, rows, ids_.data());
}

// False if there is no range, or the key of a kept row lies outside it.
template <class Word>
bool GroupTable::find_in_range(const Word* words, const Tile& tile) {
  const std::size_t rows = tile.rows;
  GroupId* const ids = ids_.data();
  const auto number = tile.kept != nullptr ? vectorised<number_keys<Word, true>>
                                           : vectorised<number_keys<Word, false>>;
  // A range may reach beyond the greatest word, where a distance would wrap around.
  const auto least = static_cast<Word>(range_.least);
  const auto span = static_cast<Word>(std::min<std::uint64_t>(range_.span(), ~least));
  if (!has_range() || !number(words, tile.kept, least, span, rows, ids)) return false;
  if (is_dense()) {
    mark_met(ids, rows, met_);
    return true;
  }
  GroupId* const index = index_.data();
#pragma GCC unroll 4
  for (std::size_t i = 0; i < rows; ++i) {
    GroupId& group = index[ids[i]];
    if (group == 0) [[unlikely]] {
      const std::uint64_t key = words[i];
      group = hash_.add(&key, 0);
    }
    ids[i] = group;
  }
  if (tile.kept != nullptr) vectorised<clear_dropped>(tile.kept, rows, ids);
  return true;
}

void GroupTable::take_groups(
    GroupTable& other, const std::function<void(std::span<const GroupId>, const GroupId*)>& visit) {
  take_up_layout();
  other.take_up_layout();
  Tile tile;
  tile.capacity = most_tile_rows;
  ids_.resize(tile.capacity);
  packed_.resize(layout_.words() * tile.capacity);
  std::vector<GroupId> theirs;
  for (GroupId group = 1; group < other.size(); theirs.clear()) {
    for (; group < other.size() && theirs.size() < tile.capacity; ++group) {
      if (other.is_dense() && other.met_[group] == 0) continue;
      const std::uint64_t key = other.range_.least + group - 1;
      const std::uint64_t* const words = other.is_dense() ? &key : other.words_of(group);
      for (std::size_t word = 0; word < layout_.words(); ++word)
        packed_[word * tile.capacity + theirs.size()] = words[word];
      theirs.push_back(group);
    }
    tile.rows = theirs.size();
    if (theirs.empty()) return;
    if (!may_stay() || !find_in_range(packed_.data(), tile)) find_slowly(tile);
    visit(theirs, ids_.data());
  }
}

void GroupTable::widen_layout(Tile& tile) {
  {
    const std::lock_guard lock(common_->mutex);
    common_->layout.include(tile);
    if (!common_->layout.packs_as(layout_)) ++common_->changes;
  }
  take_up_layout();
}

void GroupTable::take_up_layout() {
  std::unique_lock lock(common_->mutex);
  changes_ = common_->changes;
  if (common_->layout.packs_as(layout_)) return;
  KeyLayout wider = common_->layout;
  lock.unlock();
  make_listed();
  KeyHash hash(wider.words());
  std::vector<std::uint64_t> words(wider.words());
  for (std::size_t group = 1; group < size(); ++group) {
    wider.repack(layout_, words_of(group), words.data());
    hash.add(words.data(), 1);
  }
  hash_ = std::move(hash);
  layout_ = std::move(wider);
  next_look_ = 1;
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
  const std::uint64_t little = std::min(wanted.span() / 4 + 1, wanted.span() / 128 + 16);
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
  // Rows that are not kept have place 0, which must not look like that of a new key.
  index_[0] = 1;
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
    const auto rank = ranks.element<std::uint32_t>(value);
    hash_.words_of(group)[place.word] += (std::uint64_t{rank} - value) << place.shift;
  }
}

}  // namespace safe_sycl::host
