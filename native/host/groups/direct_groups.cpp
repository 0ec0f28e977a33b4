#include "direct_groups.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "../../backends/backend.hpp"

namespace safe_sycl::host {
namespace {

constexpr std::size_t words_in_bucket = 32;

// False if a key is outside.
bool number_keys(const std::uint64_t* words, KeyRange range, std::size_t rows,
                 GroupId* __restrict ids) {
  std::uint64_t outside = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const std::uint64_t distance = words[i] - range.start;
    outside |= distance | (range.size - 1 - distance);
    ids[i] = static_cast<GroupId>(distance + 1);
  }
  return outside >> 63 == 0;
}

Bucket bucket_of(std::span<Member> members) {
  return {members,
          static_cast<std::size_t>(std::ranges::count(members, true, &Member::starts_group))};
}

}  // namespace

std::optional<KeyRange> dense_range(const GroupTable& table) {
  if (table.layout().words() != 1) return std::nullopt;
  const auto [least, greatest] =
      std::ranges::minmax(std::span(table.words_of(1), table.size() - 1));
  const std::uint64_t span = greatest - least;
  // A smaller table stays in the cache as it is.
  if (span < 1 << 16 || span > 32 * table.size() || span > 1 << 30) return std::nullopt;
  // Keys that have not come yet may lie a little beyond those that have.
  const std::uint64_t margin = span / 128;
  if (greatest > std::numeric_limits<std::uint64_t>::max() - 2 * margin) return std::nullopt;
  const std::uint64_t start = least - std::min(least, margin);
  return KeyRange{start, round_up(greatest + margin - start, 64)};
}

const GroupId* DirectGroups::find(const std::uint64_t* words, const Tile& tile) {
  ids_.resize(tile.capacity);
  GroupId* const ids = ids_.data();
  if (!vectorised<number_keys>(words, range_, tile.rows, ids)) return nullptr;
  std::uint64_t* const seen = seen_.data();
  for (std::size_t i = 0, rows = tile.rows; i < rows; ++i) {
    const GroupId distance = ids[i] - 1;
    seen[distance / 64] |= std::uint64_t{1} << distance % 64;
  }
  drop_rows(tile, ids);
  return ids;
}

std::uint64_t DirectOrder::present(std::size_t word, std::span<Member>& others) const {
  std::uint64_t bits = 0;
  for (const Source& source : sources_) bits |= source.groups->seen()[word];
  const std::uint64_t first = range_.start + 64 * word;
  for (; !others.empty() && others.front().word - first < 64; others = others.subspan(1)) {
    bits |= std::uint64_t{1} << (others.front().word - first);
  }
  return bits;
}

void DirectOrder::add_to(GroupOrder& order) const {
  std::span<Member> rest = order.members();
  const auto take_below = [&](std::uint64_t word) {
    const auto end = std::ranges::lower_bound(rest, word, {}, &Member::word);
    return std::span(std::exchange(rest, {end, rest.end()}).begin(), end);
  };
  order.buckets = {bucket_of(take_below(range_.start))};
  const std::size_t words = range_.size / 64;
  for (std::size_t first = 0; first < words; first += words_in_bucket) {
    const std::size_t last = std::min(first + words_in_bucket, words);
    Bucket bucket{take_below(range_.start + 64 * last), 0, first, last};
    std::span<Member> others = bucket.members;
    for (std::size_t word = first; word < last; ++word) {
      bucket.groups += static_cast<std::size_t>(std::popcount(present(word, others)));
    }
    order.buckets.push_back(bucket);
  }
  order.buckets.push_back(bucket_of(rest));
}

std::span<const Member> DirectOrder::members_of(const Bucket& bucket, List<Member>& room) const {
  if (bucket.first_word == bucket.last_word) return bucket.members;
  room.resize(bucket.groups * sources_.size() + bucket.members.size());
  Member* next = room.data();
  std::span<Member> others = bucket.members;
  const Member* other = others.data();
  for (std::size_t word = bucket.first_word; word < bucket.last_word; ++word) {
    for (std::uint64_t bits = present(word, others); bits != 0; bits &= bits - 1) {
      const std::uint64_t distance = 64 * word + static_cast<std::uint64_t>(std::countr_zero(bits));
      const std::uint64_t key = range_.start + distance;
      Member* const first = next;
      // A thread that never met the key adds a total of nothing.
      for (const Source& source : sources_) {
        *next++ = {key, static_cast<GroupId>(distance + 1), source.part, false};
      }
      for (; other != others.data() && other->word == key; ++other) {
        *next++ = {key, other->group, other->part, false};
      }
      first->starts_group = true;
    }
  }
  return room;
}

}  // namespace safe_sycl::host
