#include "group_order.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>

#include "../sort/items.hpp"
#include "../system/threads.hpp"

namespace safe_sycl::host {
namespace {

using Tables = std::span<GroupTable* const>;

// What one thread sorts in.
struct Spare {
  List<sorting::Item> items;
  List<Member> members;
};

// Sorts the members by as many of their words' first bits as an item holds, and returns how many
// bits that leaves out.
int sort_by_word(std::span<Member> members, KeyRange words, Spare& spare) {
  if (words.span() == 0) return 0;
  const std::size_t count = members.size();
  const int place_bits = static_cast<int>(std::bit_width(count));
  const int dropped = std::max(
      static_cast<int>(std::bit_width(words.span())) + place_bits - sorting::bits_in_item, 0);
  spare.items.resize(std::max(spare.items.size(), 2 * count));
  spare.members.assign(members.begin(), members.end());
  const sorting::Items items(spare.items.data(), count);
  for (std::size_t i = 0; i < count; ++i)
    items[i] = (members[i].word - words.least) >> dropped << place_bits | i;
  sorting::sort_items(items, items.data() + count);
  for (std::size_t i = 0; i < count; ++i)
    members[i] = spare.members[items[i] & ((sorting::Item{1} << place_bits) - 1)];
  return dropped;
}

// Sorts members whose keys are equal before word number `word`, which each holds in its own `word`.
// Marks where each group starts, and returns how many groups there are.
std::size_t sort_from(std::size_t word, std::span<Member> members, Tables tables, Spare& spare) {
  KeyRange words;
  for (const Member& member : members) words.include({member.word, member.word});
  const int dropped = sort_by_word(members, words, spare);
  const auto sorted_bits = [&](std::size_t i) {
    return (members[i].word - words.least) >> dropped;
  };
  const bool is_last = dropped == 0 && word + 1 == tables.front()->layout().words();
  std::size_t groups = 0;
  for (std::size_t begin = 0, end = 0; begin < members.size(); begin = end) {
    while (end < members.size() && sorted_bits(end) == sorted_bits(begin)) ++end;
    const std::span<Member> tied = members.subspan(begin, end - begin);
    if (is_last || tied.size() == 1) {
      tied.front().starts_group = true;
      ++groups;
    } else if (dropped != 0) {
      groups += sort_from(word, tied, tables, spare);
    } else {
      for (Member& member : tied)
        member.word = tables[member.part]->words_of(member.group)[word + 1];
      groups += sort_from(word + 1, tied, tables, spare);
    }
  }
  return groups;
}

template <class Visit>
void for_each_group(const GroupTable& table, std::size_t word, Visit visit) {
  for (std::size_t group = 1; group < table.size(); ++group) {
    visit(table.words_of(group)[word], static_cast<GroupId>(group));
  }
}

// Calls visit(part) for each table, on as many threads as their groups repay.
void for_each_table(Tables tables, const std::function<void(std::size_t)>& visit) {
  std::size_t groups = 0;
  for (const GroupTable* table : tables) groups += table->size();
  for_each_task(tables.size(), threads_for_groups(groups), visit);
}

KeyRange range_of(std::size_t word, Tables tables) {
  std::vector<KeyRange> ranges(tables.size());
  for_each_table(tables, [&](std::size_t part) {
    KeyRange own;
    for_each_group(*tables[part], word,
                   [&](std::uint64_t value, GroupId /*group*/) { own.include({value, value}); });
    ranges[part] = own;
  });
  KeyRange all;
  for (const KeyRange& range : ranges) all.include(range);
  return all;
}

// A range that holds every table's keys, if it is not much wider than the dense tables together.
std::optional<KeyRange> common_dense_range(Tables tables) {
  if (std::ranges::none_of(tables, &GroupTable::is_dense)) return std::nullopt;
  KeyRange all;
  std::uint64_t dense_keys = 0;
  for (const GroupTable* table : tables) {
    all.include(table->is_dense() ? table->range() : table->extent());
    dense_keys += table->is_dense() ? table->size() : 0;
  }
  const std::uint64_t widest = std::min<std::uint64_t>(2 * dense_keys, std::uint64_t{1} << 31);
  return all.span() <= widest ? std::optional(all) : std::nullopt;
}

constexpr std::size_t keys_in_bucket = 2048;
using Met = std::array<std::uint8_t, keys_in_bucket>;

// For each key of a bucket, 1 if any of the dense tables has met it.
Met met_in(KeyRange keys, Tables tables) {
  Met met{};
  for (const GroupTable* table : tables) {
    const std::uint64_t least = std::max(keys.least, table->range().least);
    const std::uint64_t greatest = std::min(keys.greatest, table->range().greatest);
    if (least > greatest) continue;
    const std::uint8_t* const own = table->met() + (least - table->range().least);
    std::uint8_t* const all = met.data() + (least - keys.least);
    for (std::size_t i = 0; i < greatest - least + 1; ++i) all[i] |= own[i];
  }
  return met;
}

}  // namespace

std::size_t threads_for_groups(std::size_t groups) {
  return std::min(thread_limit(), 1 + groups / 8192);
}

GroupOrder::GroupOrder(std::vector<GroupTable*> tables) : tables_(std::move(tables)) {
  if (const std::optional<KeyRange> keys = common_dense_range(tables_)) {
    for_each_table(tables_, [&](std::size_t part) {
      GroupTable& table = *tables_[part];
      if (!table.is_dense() && table.size() > 1) table.make_dense(table.extent());
    });
    cut_dense(*keys);
  } else {
    for_each_table(tables_, [&](std::size_t part) { tables_[part]->make_listed(); });
    sort_listed();
  }
}

void GroupOrder::cut_dense(KeyRange keys) {
  buckets_.resize(keys.span() / keys_in_bucket + 1);
  for_each_task(buckets_.size(), threads_for_groups(keys.span() / 8), [&](std::size_t i) {
    const std::uint64_t done = i * keys_in_bucket;
    const std::uint64_t least = keys.least + done;
    const KeyRange own{least,
                       least + std::min<std::uint64_t>(keys.span() - done, keys_in_bucket - 1)};
    const Met met = met_in(own, tables_);
    buckets_[i] = {.groups = std::accumulate(met.begin(), met.end(), 0U), .keys = own};
  });
  std::erase_if(buckets_, [](const Bucket& bucket) { return bucket.groups == 0; });
}

std::span<const Member> GroupOrder::members_of(const Bucket& bucket, List<Member>& room) const {
  if (!bucket.members.empty()) return bucket.members;
  const Met met = met_in(bucket.keys, tables_);
  struct Overlap {
    KeyRange range;
    std::uint16_t part;
  };
  std::vector<Overlap> overlaps;
  for (std::size_t part = 0; part < tables_.size(); ++part) {
    const KeyRange range = tables_[part]->range();
    if (std::max(range.least, bucket.keys.least) <= std::min(range.greatest, bucket.keys.greatest))
      overlaps.push_back({range, static_cast<std::uint16_t>(part)});
  }
  // The keys that were met are listed first, since a branch on each key would be mispredicted.
  std::array<std::uint16_t, keys_in_bucket + 1> places;
  for (std::size_t i = 0, found = 0; i < keys_in_bucket; found += met[i++])
    places[found] = static_cast<std::uint16_t>(i);

  room.resize(bucket.groups * overlaps.size());
  Member* next = room.data();
  for (const std::uint16_t place : std::span(places).first(bucket.groups)) {
    const std::uint64_t key = bucket.keys.least + place;
    Member* const first = next;
    // A table that has the key in its range, but never met it, adds a total of no values.
    for (const auto& [range, part] : std::span(overlaps)) {
      if (range.holds(key)) *next++ = {key, tables_[part]->place_of(key), part, false};
    }
    first->starts_group = true;
  }
  return {room.data(), next};
}

void GroupOrder::sort_listed() {
  const Tables tables = tables_;
  std::size_t total = 0;
  for (const GroupTable* table : tables) total += table->size() - 1;
  if (total == 0) return;
  const std::size_t threads = threads_for_groups(total);

  // Words that all the groups share, such as the upper half of a wide key, decide nothing.
  std::size_t word = 0;
  KeyRange range = range_of(word, tables);
  while (range.span() == 0 && word + 1 < tables.front()->layout().words()) {
    range = range_of(++word, tables);
  }
  const sorting::Digits digits({range.least, range.greatest},
                               std::clamp(static_cast<int>(std::bit_width(total)) - 12, 1, 10));

  // For each table, where its next member of each bucket goes.
  std::vector<std::vector<std::size_t>> places(tables.size(),
                                               std::vector<std::size_t>(digits.count()));
  for_each_task(tables.size(), threads, [&](std::size_t part) {
    for_each_group(*tables[part], word, [&](std::uint64_t value, GroupId /*group*/) {
      ++places[part][digits.of(value)];
    });
  });
  members_ = Pages(total * sizeof(Member));
  auto* const members = members_.as<Member>();
  for (std::size_t digit = 0, next = 0; digit < digits.count(); ++digit) {
    const std::size_t begin = next;
    for (auto& own : places) next += std::exchange(own[digit], next);
    if (next != begin) buckets_.push_back({.members = {members + begin, next - begin}});
  }
  for_each_task(tables.size(), threads, [&](std::size_t part) {
    for_each_group(*tables[part], word, [&](std::uint64_t value, GroupId group) {
      members[places[part][digits.of(value)]++] = {value, group, static_cast<std::uint16_t>(part),
                                                   false};
    });
  });
  for_each_task(buckets_.size(), threads, [&](std::size_t i) {
    Spare spare;
    buckets_[i].groups = sort_from(word, buckets_[i].members, tables, spare);
  });
}

}  // namespace safe_sycl::host
